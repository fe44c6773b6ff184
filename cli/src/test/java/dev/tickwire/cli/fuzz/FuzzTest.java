package dev.tickwire.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.cli.common.OwnJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Fuzzes our parsers with Jazzer, under {@code -Pproofs}. {@code -Dfuzz.seconds} sets the time for each, and
 * {@code -Dfuzz.only} is a pattern of their names. A finding belongs in its parser's own test.
 */
class FuzzTest {
    private static final int SECONDS = Integer.getInteger("fuzz.seconds", 30);

    @TempDir
    Path scratch;

    /** A fuzzer that starts from refused inputs would never get past a parser's first check. */
    @ParameterizedTest
    @EnumSource
    void acceptsItsSeeds(Parser parser) throws IOException {
        Target target = parser.target(scratch);
        assertThat(target.seeds())
                .isNotEmpty()
                .allSatisfy(seed -> assertThat(target.accepts(seed)).isTrue());
    }

    static List<Parser> chosen() {
        String only = System.getProperty("fuzz.only", ".*");
        return Arrays.stream(Parser.values())
                .filter(parser -> parser.name().matches(only))
                .toList();
    }

    /** Jazzer can run only once in a JVM, so each parser gets its own. */
    @Tag("proof")
    @ParameterizedTest
    @MethodSource("chosen")
    void survivesJazzer(Parser parser) throws IOException, InterruptedException {
        Path corpus = Files.createDirectory(scratch.resolve("corpus"));
        for (byte[] seed : parser.target(scratch).seeds()) {
            Files.write(Files.createTempFile(corpus, "seed", ""), seed);
        }
        Path log = scratch.resolve("jazzer.log");
        Process jazzer = new ProcessBuilder(command(parser, corpus))
                .directory(scratch.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(jazzer.waitFor(SECONDS + 180L, TimeUnit.SECONDS))
                    .as("Jazzer ended")
                    .isTrue();
        } finally {
            jazzer.destroyForcibly();
        }

        List<String> lines = Files.readAllLines(log, ISO_8859_1).stream()
                .filter(line -> !line.matches("(INFO:|#\\d+\t(NEW|REDUCE|pulse)|\").*"))
                .toList();
        assertThat(jazzer.exitValue()).as(String.join("\n", lines)).isZero();
        String summary =
                lines.stream().filter(line -> line.contains("DONE")).findFirst().orElseThrow();
        System.out.println(parser + " " + summary);
    }

    private List<String> command(Parser parser, Path corpus) {
        return List.of(
                OwnJvm.JAVA,
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + scratch,
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Parser.class.getName(),
                "--target_args=" + parser,
                "--instrumentation_includes=dev.tickwire.**",
                "--custom_hook_includes=dev.tickwire.**",
                "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexRoadblocks",
                "-max_total_time=" + SECONDS,
                "-timeout=20",
                corpus.toString());
    }
}
