package dev.tickwire.cli.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tickwire.cli.BuiltJar;
import dev.tickwire.reports.result.StoredResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The shortest searches that the jar can run, with gates that a busy machine meets too. */
@Timeout(300)
class CapacityIT {
    private static final String BRIEFLY =
            "--max-players 4 --ramp 0 --warmup 500ms --duration 1s --confirm 1s --wire ws-json --network wifi"
                    + " --gate poseDelay.p99<=1m --gate poseDelay.worstRoom.p50<=1m --room-size 1";

    @TempDir
    Path folder;

    @Test
    void measuresTheReferenceServerInAProcessOfItsOwnAndEndsIt() throws Exception {
        Process search = start("");
        Set<ProcessHandle> children = new HashSet<>();
        do {
            search.descendants().forEach(children::add);
        } while (!search.waitFor(200, TimeUnit.MILLISECONDS));

        assertFoundAtLeastFour(search);
        assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }

    @Test
    void measuresAContainerUnderItsLimits() throws Exception {
        String image = System.getenv("TICKWIRE_TEST_IMAGE");
        assumeTrue(image != null, "needs Docker, and TICKWIRE_TEST_IMAGE naming an image built from deploy/Dockerfile");

        JsonNode result = assertFoundAtLeastFour(start(" --image " + image + " --cpus 0.75 --memory 512m"));

        assertThat(result.at("/steps/0/readings/serverCoresAllowed").asDouble()).isEqualTo(0.75);
    }

    private Process start(String server) throws IOException {
        List<String> command = BuiltJar.command("capacity", "--out", folder.toString());
        command.addAll(List.of((BRIEFLY + server).split(" ")));
        var builder = new ProcessBuilder(command);
        // An operator's shell holds the settings of their own server, which the measured one must not take.
        builder.environment().putAll(Map.of("TICKWIRE_CONFIG", "production.yaml", "TICKWIRE_SECRET", "theirs"));
        return builder.redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private JsonNode assertFoundAtLeastFour(Process search) throws Exception {
        int status = search.waitFor();
        String log = Files.readString(folder.resolve("log"));
        JsonNode result = StoredResult.read(folder).json();
        List<String> verdicts = result.get("steps")
                .valueStream()
                .skip(1)
                .map(step -> step.get("verdict").asText())
                .toList();
        assertThat(result.at("/setup/networks").asText()).as(log).contains(" on wifi: ");
        assertThat(verdicts).as(log).isNotEmpty().doesNotContain("fail");
        if (Collections.indexOfSubList(verdicts, List.of("invalid", "invalid")) >= 0) {
            // A generator that was starved twice running cannot vouch for four players, and must not claim a limit.
            assertThat(status).as(log).isIn(0, 3);
            assertThat(result.get("atLeast").asBoolean()).as(log).isTrue();
            return result;
        }
        assertThat(status).as(log).isZero();
        assertThat(log).containsSubsequence("warm-up", "double", "confirm", "PASS: at least 4 players", "index.html");
        assertThat(Stream.of("/players", "/atLeast", "/limitedBy", "/confirmed", "/setup/wires/0")
                        .map(field -> result.at(field).asText()))
                .containsExactly("4", "true", "max-players", "true", "ws-json");
        assertThat(result.at("/steps/0/readings/serverResidentBytes").asDouble())
                .isPositive();
        assertThat(result.at("/perPlayer/egressBytesPerSecond").asDouble())
                .isGreaterThan(result.at("/perPlayer/bytesReceivedPerSecond").asDouble());
        return result;
    }
}
