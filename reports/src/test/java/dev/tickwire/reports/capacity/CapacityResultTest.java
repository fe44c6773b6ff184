package dev.tickwire.reports.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.Written;
import dev.tickwire.reports.result.StoredResult;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityResultTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "1000, SERVER_CPU, 1000, PASS", "1000, SERVER_CPU, 1001, FAIL", "1000, GENERATOR, 1000, PASS",
        "1000, GENERATOR, 1001, INVALID", "0, UNKNOWN, 0, FAIL", "0, GENERATOR, 0, INVALID"
    })
    void tooFewPlayersFailOnlyIfTheServerWasToBlame(int players, Bottleneck limit, int minPlayers, Verdict expected)
            throws Exception {
        Written files = Written.of(Searches.found(players, limit, 250, minPlayers), folder);

        assertThat(files.json().path("verdict").asText()).isEqualTo(expected.toString());
        assertThat(files.tests("failure")).isEqualTo(expected == Verdict.FAIL ? 1 : 0);
        assertThat(files.html()).doesNotContain("NaN");
    }

    @ParameterizedTest
    @CsvSource({"1000, INVALID", "2000, FAIL"})
    void aCountThatPassedNoLongerHoldIsNoPass(int minPlayers, Verdict expected) {
        CapacityResult sure = Searches.found(1000, Bottleneck.SERVER_CPU, 250, minPlayers);
        Finding found = sure.finding();
        Finding unconfirmed =
                new Finding(1000, false, false, found.firstFailing(), found.limit(), found.steps(), List.of());

        CapacityResult result = new CapacityResult(sure.run(), sure.setup(), unconfirmed, 0, FleetPlan.DEFAULT);

        assertThat(result.verdict()).isEqualTo(expected);
        assertThat(result.summary()).contains("Raise --time-limit");
    }

    @Test
    void aViolationFails() {
        assertThat(Searches.found(1000, Bottleneck.SERVER_CPU, 250, 0, "MOVE-3").summary())
                .startsWith("FAIL")
                .contains("MOVE-3");
    }

    @Test
    void anExactAnswerHasNoProjection() throws Exception {
        CapacityResult result = Searches.found(3000, Bottleneck.SERVER_CPU, 250, 0);
        JsonNode json = Written.of(result, folder).json();

        assertThat(Stream.of(
                                "/kind",
                                "/players",
                                "/atLeast",
                                "/limitedBy",
                                "/firstFailing",
                                "/perPlayer/cpuMicrosPerSecond",
                                "/projectedPlayers")
                        .map(field -> json.at(field).asText()))
                .containsExactly("capacity", "3000", "false", "server-cpu", "3016", "250", "");
        assertThat(result.summary()).startsWith("PASS: 3,000 players, limited by the server's CPU");
    }

    @Test
    void anAtLeastAnswerLabelsItsProjection() {
        assertThat(Searches.found(1000, Bottleneck.GENERATOR, 250, 0).summary())
                .contains("at least 1,000 players", "A projection, not a measurement", "about 3,200 players");
        assertThat(Searches.found(200, Bottleneck.GENERATOR, 250, 0).summary()).contains("no projection", "too idle");
    }

    @Test
    void costsAreAFixedPartAndAPartForEachPlayer() throws Exception {
        // Memory stays where the step of 600 left it.
        CapacityResult result = search(
                step(100, 0.15, 151e6),
                step(200, 0.25, 152e6),
                step(400, 0.45, 154e6),
                step(600, 0.65, 156e6),
                step(300, 0.35, 156e6),
                step(500, 0.55, 156e6));
        JsonNode json = Written.of(result, folder).json();

        assertThat(json.get("fixed")).hasToString("{\"cpuMicrosPerSecond\":50000,\"residentBytes\":150000000}");
        assertThat(json.at("/perPlayer/cpuMicrosPerSecond").asDouble()).isEqualTo(1000);
        assertThat(json.at("/perPlayer/residentBytes").asDouble()).isEqualTo(10_000);
        assertThat(result.summary()).contains("Memory: 150 MB fixed, plus 10 kB for each player.");
    }

    @Test
    void memoryThatPlayersDoNotExplainIsNotDividedAmongThem() throws Exception {
        CapacityResult result = search(step(48, 0.04, 140e6), step(24, 0.03, 143e6), step(48, 0.04, 152e6));

        assertThat(Written.of(result, folder).json().get("perPlayer").has("residentBytes"))
                .isFalse();
        assertThat(result.summary()).contains("Memory: 152 MB in all.");
    }

    @Test
    void afterALargerStepMemoryCountsOnlyIfItWasGivenBack() {
        for (double atFirst : new double[] {102e6, 55e6}) {
            Step first = step(52, 1, atFirst);
            Step failed = new Step(Step.Phase.DOUBLE, 52, 5000, Verdict.FAIL, "", List.of(), null, first.readings());

            assertThat(search(failed, step(16, 1, 66e6), step(32, 1, 82e6), step(40, 1, 90e6))
                            .summary())
                    .contains(atFirst > 90e6 ? "50 MB fixed, plus 1 MB" : "90 MB in all");
        }
    }

    @Test
    void aProjectionStopsWhereOneThreadIsFull() {
        assertThat(search(step(50, 0.2, 1e8), step(100, 0.4, 1e8), step(100, 0.4, 1e8))
                        .summary())
                .contains("about 200 players");
    }

    @Test
    void theFleetAgreesWithASumByHand() throws Exception {
        // 1,000 × 0.7 = 700 players a machine, and 20,000 / 700 = 28.6, so 29 machines at 730 × 0.20 = 4,234.
        // 20,000 × 50% × 11,000 B × 730 × 3,600 s = 289,080 GB, which at 0.09 is 26,017.20.
        CapacityResult result = Searches.planned(
                Searches.found(1000, Bottleneck.SERVER_CPU, 250, 0), new FleetPlan(20_000, 0.3, 0.5, 0.2, 0.09), "");
        Written files = Written.of(result, folder);

        assertThat(Stream.of("machines", "egressGbPerMonth", "costPerMonth", "upperBound")
                        .map(field -> files.json().get("fleet").get(field).asText()))
                .containsExactly("29", "289080", "30251.2", "false");
        assertThat(List.of(result.summary(), files.html()))
                .allSatisfy(text ->
                        assertThat(text).contains("289,080 GB", "30,251.20", "730 hours", "50% of the players"));
        assertThat(CapacityResult.read(StoredResult.read(folder))).isEqualTo(result);
    }

    @Test
    void severalMachinesShareTheAnswer() {
        CapacityResult one = Searches.found(1000, Bottleneck.SERVER_CPU, 250, 0);
        Setup two = new Setup("arena", List.of("tcp"), 16, List.of(), "a, b", "", "", false, 0, 2, null, null);

        assertThat(new CapacityResult(one.run(), two, one.finding(), 0, new FleetPlan(5000, 0, 1, null, null))
                        .summary())
                .contains("need 10 machines", "one of the 2 in this search, with 0.5 cores");
    }

    @Test
    void anAtLeastAnswerGivesAnUpperBoundAndNoAnswerGivesNoFleet() throws Exception {
        FleetPlan plan = new FleetPlan(630, 0.3, 1, 1.0, null);

        assertThat(Searches.planned(Searches.found(90, Bottleneck.GENERATOR, 250, 0), plan, "")
                        .summary())
                .contains("at most 10 machines", "upper bound", "at most 7,300.00", "no --price-per-gb");
        CapacityResult broken =
                Searches.planned(Searches.found(900, Bottleneck.SERVER_CPU, 250, 0, "MOVE-3"), plan, "");
        assertThat(Written.of(broken, folder).json().has("fleet")).isFalse();
        assertThat(broken.summary()).contains("No fleet");
    }

    /** A step of a single-threaded server on eight cores. */
    private static Step step(int players, double cores, double bytes) {
        var readings = new Step.Readings(1.0, 2.0, cores, 8.0, bytes, 1e6, 1e5, 0.1, 0.0, null, cores, null, null);
        return new Step(Step.Phase.DOUBLE, players, 5000, Verdict.PASS, "", List.of(), null, readings);
    }

    private static CapacityResult search(Step... steps) {
        int players = steps[steps.length - 1].players();
        CapacityResult usual = Searches.found(players, Bottleneck.MAX_PLAYERS, 0, 0);
        var finding = new Finding(players, true, true, null, usual.finding().limit(), List.of(steps), List.of());
        return new CapacityResult(usual.run(), usual.setup(), finding, 0, FleetPlan.DEFAULT);
    }
}
