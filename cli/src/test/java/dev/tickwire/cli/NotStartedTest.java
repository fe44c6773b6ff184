package dev.tickwire.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tickwire.reports.result.ResultFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run that cannot start must not leave an earlier pass in {@code --out}, for CI to publish as its own. */
class NotStartedTest {
    private final StringWriter err = new StringWriter();

    @TempDir
    Path out;

    @BeforeEach
    void anEarlierRunPassed() {
        EarlierPass.writeTo(out);
    }

    @ParameterizedTest
    @CsvSource({
        "load --url tcp://127.0.0.1:PORT, load, nothing listens",
        "capacity --url tcp://127.0.0.1:PORT, capacity, nothing listens",
        "inspect --port PORT, conformance, cannot listen"
    })
    void theResultIsInvalidAndSaysWhy(String arguments, String kind, String reason) throws IOException {
        failToStart(arguments);

        assertThat(result().get("kind").asText()).isEqualTo(kind);
        assertThat(result().get("verdict").asText()).isEqualTo("invalid");
        assertThat(result().at("/reasons/0").asText()).contains(reason);
        assertThat(out.resolve("junit.xml"))
                .content()
                .contains("<error", reason)
                .doesNotContain("<failure");
        assertThat(out.resolve("index.html")).content().contains(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "load --playrs 4, load, --playrs",
        "load --players many, load, many",
        "load no-such-plan.yaml, load, no-such-plan.yaml",
        "load --accounts no-such.csv, load, no-such.csv",
        "load --label a=1 --label =2, load, label",
        "capacity --max-players 1, capacity, --max-players",
        "conform server --only no-such-case, conformance, no-such-case",
        "conform sever, conformance, sever",
        "report compare no-base no-new, compare, no-base",
        "report merge no-shards, load, no-shards"
    })
    void soItIsAfterWrongUsage(String arguments, String kind, String reason) throws IOException {
        assertThat(execute(arguments)).as(err.toString()).isEqualTo(2);

        assertThat(result().get("kind").asText()).isEqualTo(kind);
        assertThat(result().get("verdict").asText()).isEqualTo("invalid");
        assertThat(result().at("/reasons/0").asText()).contains(reason);
        assertThat(out.resolve("junit.xml")).content().contains("<error");
        assertThat(out.resolve("summary.md")).content().contains("INVALID", reason);
        assertThat(out.resolve("index.html")).content().contains("INVALID");
    }

    @ParameterizedTest
    @ValueSource(strings = {"load --help", "conform server --list", "report merge OUT", "report merge OUT --typo"})
    void whatRunsNothingOrReadsTheResultLeavesIt(String arguments) throws IOException {
        execute(arguments.replace("OUT", out.toString()));

        assertThat(result().get("verdict").asText()).isEqualTo("pass");
    }

    @ParameterizedTest
    @ValueSource(strings = {"index.html", "result.json", "junit.xml", "summary.md"})
    void aFileOfTheUsersIsKeptButNoPass(String name) throws IOException {
        Files.writeString(out.resolve(name), "my own");

        assertThat(execute("load")).isEqualTo(2);

        assertThat(err.toString()).contains(name + " was not written by Tickwire");
        assertThat(out.toFile().list()).containsExactly(name);
        assertThat(out.resolve(name)).hasContent("my own");
    }

    @Test
    void soItIsAfterAMistakeInAPlan(@TempDir Path plans) throws IOException {
        Path plan = Files.writeString(plans.resolve("plan.yaml"), "playrs: 4\n");

        soItIsAfterWrongUsage("load " + plan, "load", "playrs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "load --players 1 --ramp 0s --warmup 0s --duration 100ms --gate join.count>=2",
                "load --playrs 4",
                "capacity --max-players 1",
                "conform server --only no-such-case",
                "report merge no-shards"
            })
    void aFolderThatTakesNoResultKeepsNoPass(String arguments) throws IOException {
        // As on a full disk, files can be removed, and writing a result fails.
        String draft = ".index.html." + ProcessHandle.current().pid();
        Files.createDirectories(out.resolve(draft).resolve("in the way"));

        assertThat(execute(arguments)).as(err.toString()).isGreaterThan(1);
        assertThat(out.toFile().list()).containsExactly(draft);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"load", "capacity", "conform server", "conform client", "report compare a b", "report merge a"})
    void aSecondRunLeavesTheFolderToTheFirst(String arguments) throws IOException {
        try (ResultFolder first = ResultFolder.claim(out)) {
            EarlierPass.writeTo(first.path());

            assertThat(execute(arguments)).isEqualTo(2);
        }

        assertThat(err.toString()).contains("another run");
        assertThat(result().get("verdict").asText()).isEqualTo("pass");
    }

    @Test
    void aRunWithoutAVerdictCannotBeCompared(@TempDir Path other) {
        execute("load --playrs 4");
        EarlierPass.writeTo(other.resolve("base"));

        int status = Main.commandLine()
                .setErr(new PrintWriter(err, true))
                .execute("report", "compare", other + "/base", out.toString(), "--out", other + "/compared");

        assertThat(status).isEqualTo(3);
        assertThat(err.toString()).contains("reached no verdict");
    }

    @Test
    void noneOfThePlannedPlayersJoined() throws IOException {
        failToStart("load --players 7 --url tcp://127.0.0.1:PORT");

        assertThat(result().get("players")).hasToString("{\"planned\":7,\"joined\":0,\"dropped\":0}");
    }

    @Test
    void aShardGoesMissing() throws IOException {
        failToStart("load --shard 1/2 --url tcp://127.0.0.1:PORT");

        assertThat(out).isEmptyDirectory();
    }

    private void failToStart(String arguments) throws IOException {
        try (Socket boundButDeaf = new Socket()) {
            boundButDeaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            int status = execute(arguments.replace("PORT", String.valueOf(boundButDeaf.getLocalPort())));

            assertThat(status).as(err.toString()).isEqualTo(3);
            assertThat(err.toString()).hasLineCount(1);
        }
    }

    private int execute(String arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(new StringWriter()))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of(arguments.split(" ")), Stream.of("--out=" + out))
                        .toArray(String[]::new));
    }

    private JsonNode result() throws IOException {
        return new ObjectMapper().readTree(out.resolve("result.json").toFile());
    }
}
