package dev.tickwire.cli.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tickwire.cli.BuiltJar;
import dev.tickwire.cli.EarlierPass;
import dev.tickwire.protocol.Wire;
import dev.tickwire.reports.result.ResultFolder;
import dev.tickwire.server.TickwireServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** However the process ends, the folder says how, and holds no earlier pass. */
class EndingsIT {
    private static final String LONG_RUN = "load --players 2 --ramp 0s --warmup 0s --duration 5m --out out";

    @TempDir
    Path folder;

    @BeforeEach
    void anEarlierRunPassed() {
        EarlierPass.writeTo(folder.resolve("out"));
    }

    @Test
    void aRunHasItsFolderToItselfUntilItIsKilled() throws Exception {
        try (Launched load = Launched.tickwire(folder, LONG_RUN)) {
            awaitClaim();
            assertThatThrownBy(() -> ResultFolder.claim(folder.resolve("out"))).hasMessageContaining("another run");
            load.signal("KILL");
            load.exitStatus();
        }

        assertThat(result().get("verdict").asText()).isEqualTo("invalid");
        ResultFolder.claim(folder.resolve("out")).close();
    }

    @Test
    void aSignalBeforeTheRampGivesNoVerdict() throws Exception {
        try (Launched load = Launched.tickwire(folder, LONG_RUN)) {
            awaitClaim();
            load.signal("TERM");

            assertThat(load.exitStatus()).as(load.output()).isEqualTo(3);
        }
        assertThat(result().at("/reasons/0").asText()).isEqualTo("The run was interrupted.");
    }

    @Test
    @Tag("proof")
    void aClosedTerminalLeavesWhatWasMeasured() throws Exception {
        try (Launched load = Launched.tickwire(folder, LONG_RUN)) {
            load.awaitOutput("hold +\\d+ s");
            load.signal("HUP");

            assertThat(load.exitStatus()).as(load.output()).isEqualTo(3);
        }
        assertThat(result().at("/reasons/0").asText()).isEqualTo("The run was interrupted.");
        assertThat(result().at("/measures/poseDelay/count").asLong()).isPositive();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aKilledSearchTakesItsServerWithIt() throws Exception {
        List<String> command = BuiltJar.command(
                "capacity", "--out", "out", "--", "sh", "-c", "echo $$ >pid; exec sleep 600", "{port}");
        Path pid = folder.resolve("pid");
        try (Launched search = new Launched(folder, command)) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.exists(pid) && Files.readString(pid).endsWith("\n"));
            ProcessHandle server = ProcessHandle.of(
                            Long.parseLong(Files.readString(pid).strip()))
                    .orElseThrow();
            search.signal("KILL");

            // A process that has ended stays listed, without a command, until it is reaped.
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> server.info().command().isEmpty());
        }

        assertThat(result().get("verdict").asText()).isEqualTo("invalid");
    }

    @Test
    @Tag("proof")
    void anInterruptedSearchKeepsItsStepsAndEndsItsServer() throws Exception {
        try (Launched search = Launched.tickwire(folder, "capacity --ramp 0s --warmup 1s --duration 2s --out out")) {
            search.awaitOutput("(?m)^\\s*double ");
            List<ProcessHandle> children =
                    ProcessHandle.of(search.pid()).orElseThrow().descendants().toList();
            search.signal("HUP");

            assertThat(search.exitStatus()).as(search.output()).isEqualTo(3);
            assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        }

        assertThat(result().get("verdict").asText()).isEqualTo("invalid");
        assertThat(result().get("steps")).isNotEmpty();
    }

    @Test
    @Tag("proof")
    void aFailingRunOnAFullDiskLeavesNoPass() throws Exception {
        List<String> command = new ArrayList<>(List.of("unshare", "--map-root-user", "--mount", "sh", "-c"));
        String mount = "mkdir -p disk && mount -t tmpfs -o size=256k none disk";
        try (Launched trial =
                new Launched(folder, List.of("sh", "-c", String.join(" ", command) + " '" + mount + "'"))) {
            assumeTrue(trial.exitStatus() == 0, "needs a mount namespace");
        }
        command.addAll(List.of(
                mount
                        + " && cp out/* disk && { cat /dev/zero >disk/filler; \"$@\"; status=$?; rm out/*; cp disk/*.* out; exit $status; }",
                "sh"));
        command.addAll(BuiltJar.command(
                "load --players 2 --ramp 0s --warmup 0s --duration 1s --gate join.count>=3 --out disk".split(" ")));

        try (Launched load = new Launched(folder, command)) {
            assertThat(load.exitStatus()).as(load.output()).isEqualTo(3);
            assertThat(load.output()).contains("join.count>=3", "cannot write the results");
        }

        assertThat(ResultFolder.has(folder.resolve("out"), "verdict", "pass")).isFalse();
    }

    @Test
    @Tag("proof")
    void aGeneratorWithoutHeapEndsWithOneLine() throws Exception {
        try (TickwireServer server =
                TickwireServer.builder().port(0).trust("127.0.0.0/8").start()) {
            List<String> command = BuiltJar.command(
                    "load", "explore", "--players", "2000", "--url", server.url(Wire.TCP), "--out", "out");
            command.add(command.indexOf("-jar"), "-Xmx48m");
            try (Launched load = new Launched(folder, command)) {
                assertThat(load.exitStatus()).as(load.output()).isEqualTo(3);
                assertThat(load.output().lines().filter(line -> !line.matches("(explore:|ramp|warm-up|hold) .*")))
                        .singleElement()
                        .asString()
                        .startsWith("tickwire: out of heap memory");
            }
        }
        assertThat(result().get("verdict").asText()).isEqualTo("invalid");
    }

    private void awaitClaim() {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> ResultFolder.isUnfinished(folder.resolve("out")));
    }

    private JsonNode result() throws IOException {
        return new ObjectMapper().readTree(folder.resolve("out/result.json").toFile());
    }
}
