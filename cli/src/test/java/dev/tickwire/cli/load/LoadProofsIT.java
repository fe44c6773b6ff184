package dev.tickwire.cli.load;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tickwire.cli.BuiltJar;
import dev.tickwire.cli.common.OwnJvm;
import dev.tickwire.protocol.Wire;
import dev.tickwire.server.TickwireServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** That the figures are true and the verdicts right, with default gates and real time. They need a quiet machine. */
@Tag("proof")
class LoadProofsIT {
    private static final String SERVE = "serve --port 0 --trust 127.0.0.0/8";

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {"arena", "crowd", "chat", "relay", "explore", "build", "combat", "churn", "hostile", "mixed"})
    void everyScenarioPassesWithItsDefaults(String scenario) throws Exception {
        expect(0, load(scenario));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "ws-binary", "ws-json"})
    void aThousandPlayersPass(String wire) throws Exception {
        try (Launched server = serve()) {
            JsonNode result =
                    expect(0, load("--players 1000 --wire " + wire + " --url tcp://127.0.0.1:" + server.port()));

            assertThat(result.at("/measures/poseDelay/count").asInt()).isEqualTo(1000 * 20 * 20);
        }
    }

    @Test
    void fortyMillisecondsEachWayRaiseTheMedianByEighty() throws Exception {
        try (Launched server = serve();
                DelayingProxy proxy = new DelayingProxy(server.port(), ofMillis(40))) {
            String plan = "--players 48 --ramp 1s --duration 10s --url tcp://127.0.0.1:";
            double direct = expect(0, load(plan + server.port()))
                    .at("/measures/poseDelay/p50")
                    .asDouble();
            double delayed = expect(0, load(plan + proxy.port()))
                    .at("/measures/poseDelay/p50")
                    .asDouble();

            assertThat(delayed - direct).isCloseTo(80, within(10.0));
        }
    }

    @Test
    void aServerThatStopsForTwoSecondsFails() throws Exception {
        try (Launched server = serve()) {
            Launched load = load("--url tcp://127.0.0.1:" + server.port());
            load.awaitOutput("hold ");
            server.signal("STOP");
            Thread.sleep(2000);
            server.signal("CONT");

            assertThat(expect(1, load).at("/measures/poseDelay/p99").asDouble()).isCloseTo(1800, within(150.0));
        }
    }

    @Test
    void aServerThatIsKilledEndsAndFailsTheRun() throws Exception {
        try (Launched server = serve()) {
            Launched load = load("--duration 1h --url tcp://127.0.0.1:" + server.port());
            load.awaitOutput("hold ");
            server.signal("KILL");

            assertThat(expect(1, load).at("/disconnects/lost").asInt()).isEqualTo(200);
        }
    }

    @Test
    void tenKickedOfAHundredFailTheRun() throws Exception {
        try (TickwireServer server =
                TickwireServer.builder().port(0).trust("127.0.0.0/8").start()) {
            Launched load = load("--players 100 --ramp 1s --warmup 2s --duration 10s --url " + server.url(Wire.TCP));
            load.awaitOutput("hold ");
            IntStream.range(0, 10).forEach(nth -> server.command("kick players-" + (1 + 10 * nth)));

            assertThat(expect(1, load).get("disconnects")).hasToString("{\"kicked\":10}");
        }
    }

    @ParameterizedTest
    @CsvSource({"60, 40", "150, 150", "1500, 3000"})
    void aStarvedGeneratorGivesNoVerdict(int stoppedMs, int runningMs) throws Exception {
        try (Launched server = serve()) {
            Launched load = load("--ramp 1s --warmup 2s --duration 12s --url tcp://127.0.0.1:" + server.port());
            load.awaitOutput("ramp ");
            while (load.isAlive()) {
                load.signal("STOP");
                Thread.sleep(stoppedMs);
                load.signal("CONT");
                Thread.sleep(runningMs);
            }

            assertThat(expect(3, load).at("/measures/poseDelay/net/p99").asDouble())
                    .isLessThan(100);
        }
    }

    /** The preflight sees enough ports, and then most of them turn out to be reserved. */
    @Test
    void aGeneratorWithoutLocalPortsGivesNoVerdict() throws Exception {
        assumeTrue(new ProcessBuilder("unshare", "-n", "true").start().waitFor() == 0, "needs a network namespace");
        String script = "ip link set lo up && echo 40000 41000 > /proc/sys/net/ipv4/ip_local_port_range"
                + " && echo 40050-41000 > /proc/sys/net/ipv4/ip_local_reserved_ports && exec \"$@\"";

        JsonNode result = expect(
                3,
                new Launched(
                        folder,
                        List.of(
                                "unshare",
                                "-n",
                                "sh",
                                "-c",
                                script,
                                "sh",
                                OwnJvm.JAVA,
                                "-jar",
                                BuiltJar.JAR,
                                "load",
                                "--duration",
                                "2s")));

        assertThat(result.get("reasons").toString()).contains("local port");
    }

    @Test
    void theHeapsStayFlatOverTenMinutesOfMixed() throws Exception {
        try (Launched server = serve();
                Launched load = load("mixed --duration 10m --url tcp://127.0.0.1:" + server.port())) {
            // The server's cache holds a minute's chunks by then.
            Thread.sleep(Duration.ofMinutes(2).toMillis());
            long[] early = {liveBytes(server), liveBytes(load)};
            Thread.sleep(Duration.ofSeconds(470).toMillis());
            long[] late = {liveBytes(server), liveBytes(load)};
            System.out.println("live heaps of server and generator: " + Arrays.toString(early) + ", then "
                    + Arrays.toString(late));

            assertThat(late[0] - early[0]).isLessThan(4 << 20);
            assertThat(late[1] - early[1]).isLessThan(4 << 20);
            load.exitStatus();
            assertThat(List.of(load.result().get("violations"), load.result().get("disconnects")))
                    .allMatch(JsonNode::isEmpty);
        }
    }

    private long liveBytes(Launched jvm) throws Exception {
        String jcmd = Path.of(OwnJvm.JAVA).resolveSibling("jcmd").toString();
        try (Launched histogram =
                new Launched(folder.resolve("jcmd"), List.of(jcmd, Long.toString(jvm.pid()), "GC.class_histogram"))) {
            return Long.parseLong(
                    histogram.awaitOutput("Total +\\d+ +(\\d+)\\s").group(1));
        }
    }

    private Launched serve() throws IOException {
        return Launched.tickwire(folder.resolve("server"), SERVE);
    }

    private Launched load(String arguments) throws IOException {
        return Launched.tickwire(folder.resolve("load"), "load " + arguments);
    }

    private static JsonNode expect(int status, Launched load) throws Exception {
        try (load) {
            assertThat(load.exitStatus()).as(load.output()).isEqualTo(status);
            System.out.println(load.output()
                    .lines()
                    .filter(line -> line.matches("(  poseDelay |PASS|FAIL|INVALID).*"))
                    .toList());
            return load.result();
        }
    }
}
