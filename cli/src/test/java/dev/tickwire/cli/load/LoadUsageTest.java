package dev.tickwire.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.ParseResult;

class LoadUsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            load --url ftp://127.0.0.1:7777          | tcp://
            load areena                              | arena
            load -players 4                          | '-players'
            load --players 0                         | Give 1 to
            load --room-size 2000                    | Give 1 to 1024
            load --duration 30                       | no unit
            load --gate posDelay.p99<=1s             | poseDelay
            load --live 65536                        | Give 1 to 65535
            load --shard 4/3                         | I runs from 1 to N
            load --shard 1/3 --start-at 12:00        | with its zone
            load --dialect klingon                   | tickwire, crafty
            load --dialect crafty                    | --url
            load --dialect toy --plugin missing.jar  | does not exist
            bots --players 3                         | --url
            """)
    void wrongUsageIsOneLineWithItsFix(String arguments, String fix) {
        StringWriter err = new StringWriter();

        int status = Main.commandLine().setErr(new PrintWriter(err, true)).execute(arguments.split(" "));

        assertThat(status).isEqualTo(2);
        assertThat(err.toString()).hasLineCount(1).contains(fix);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "load chat --url tcp://a --url tcp://b --gate ping.max<1s --gate chat.p50<=2s",
                "load --url tcp://a tcp://b --gate ping.max<1s chat.p50<=2s chat",
                "capacity --gate=ping.max<1s chat.p50<=2s --url=tcp://a tcp://b chat",
                "load --url tcp://a --gate ping.max<1s --url=tcp://b chat --gate=chat.p50<=2s"
            })
    void oneFlagTakesSeveralValuesAndLeavesTheScenario(String arguments) {
        ParseResult parsed = Main.commandLine().parseArgs(arguments.split(" ")).subcommand();

        assertThat(parsed.matchedOption("--url").originalStringValues()).containsExactly("tcp://a", "tcp://b");
        assertThat(parsed.matchedOption("--gate").originalStringValues())
                .containsExactly("ping.max<1s", "chat.p50<=2s");
        assertThat(parsed.matchedPositionalValue(0, "")).isEqualTo("chat");
    }

    @Test
    void aPluginHasASizeLimit(@TempDir Path folder) throws IOException {
        Path jar = folder.resolve("huge.jar");
        try (var sparse = new RandomAccessFile(jar.toFile(), "rw")) {
            sparse.setLength((256L << 20) + 1);
        }
        StringWriter err = new StringWriter();

        int status = Main.commandLine()
                .setErr(new PrintWriter(err, true))
                .execute("load", "--dialect=toy", "--plugin=" + jar);

        assertThat(status).isEqualTo(2);
        assertThat(err.toString()).hasLineCount(1).contains("is over 256 MiB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2030-01-31T12:00:00Z", "2030-01-31 13:00:00+01:00", "1896091200", "1896091200000"})
    void aStartingTimeHasSeveralForms(String time) {
        assertThat(ShardOptions.epochMillis(time)).isEqualTo(1_896_091_200_000L);
    }
}
