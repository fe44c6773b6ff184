package dev.tickwire.reports.compare;

import static dev.tickwire.reports.load.Runs.judged;
import static dev.tickwire.reports.load.Runs.steady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Machine;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.Written;
import dev.tickwire.reports.capacity.Bottleneck;
import dev.tickwire.reports.capacity.CapacityResult;
import dev.tickwire.reports.capacity.Searches;
import dev.tickwire.reports.load.Delay;
import dev.tickwire.reports.load.Distribution;
import dev.tickwire.reports.load.LoadData;
import dev.tickwire.reports.load.Measure;
import dev.tickwire.reports.load.PlanFacts;
import dev.tickwire.reports.load.Runs;
import dev.tickwire.reports.load.SimulatedNetwork;
import dev.tickwire.reports.load.Slice;
import dev.tickwire.reports.load.Smoothness;
import dev.tickwire.reports.load.Tally;
import dev.tickwire.reports.result.Result;
import dev.tickwire.reports.result.RunInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunComparisonTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "20, 29, 29, PASS",
        "20, 31, 31, FAIL",
        "80, 91, 91, PASS",
        "80, 93, 93, FAIL",
        "20, 60, 21, INVALID",
        "80, 20, 20, PASS"
    })
    void aDelayRegressesPastBothItsShareAndItsSlack(double base, double raw, double net, Verdict expected)
            throws Exception {
        RunComparison comparison = compare(judged(steady(base, base)), judged(steady(raw, net)));

        assertThat(comparison.verdict()).isEqualTo(expected);
        assertThat(comparison.summary()).doesNotContain("Not comparable");
        assertThat(Written.of(comparison, folder.resolve("out")).tests("failure") > 0)
                .isEqualTo(expected == Verdict.FAIL);
    }

    @Test
    void aNewDropOrANewlyMissedGateIsARegression() {
        Result base = judged(steady(95, 95));

        assertThat(compare(base, judged(steady(95, 95, "dropped<=5").disconnect("idle", false, Tally.one(0, "", ""))))
                        .verdict())
                .isEqualTo(Verdict.FAIL);
        assertThat(compare(base, judged(steady(101, 101))).verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void anInvalidRunGivesNoVerdict() {
        assertThat(compare(judged(steady(20, 20)), judged(steady(90, 90).interrupted()))
                        .verdict())
                .isEqualTo(Verdict.INVALID);
    }

    @Test
    void runsOfDifferentLoadsGetNoVerdict() throws Exception {
        RunComparison comparison =
                compare(judged(steady(20, 20)), judged(Runs.withGroup(steady(20, 20), Written.NASTY, 0, 20, 20)));

        assertThat(comparison.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(comparison.summary())
                .contains("Not comparable: the player count is 16 in the base, and 32 (")
                .doesNotContain("  ok");
        Written.assertStaysText(comparison, folder.resolve("out"));
    }

    @Test
    void otherHardwareIsOnlyAWarning() {
        RunInfo run = Written.RUN;
        RunInfo elsewhere = new RunInfo(
                run.version(),
                run.command(),
                run.seed(),
                run.time(),
                new Machine.Hardware("Other CPU", 8, 8_000_000_000L, "Linux"),
                run.jvm(),
                run.container(),
                run.labels());
        LoadData.Builder now = LoadData.builder(elsewhere, Runs.plan("plan")).times(Runs.START, 2000, 20_000);

        RunComparison comparison = compare(judged(steady(20, 20)), judged(Runs.withGroup(now, "all", 0, 20, 20)));

        assertThat(comparison.verdict()).isEqualTo(Verdict.PASS);
        assertThat(comparison.summary()).containsPattern("Warning: .*Example CPU.*Other CPU");
    }

    @ParameterizedTest
    @CsvSource({"crafty,'', (crafty)", ", players on mobile, players on mobile"})
    void searchesOfAnotherGameOrNetworkGetNoVerdict(String dialect, String networks, String difference) {
        CapacityResult search = Searches.found(2000, Bottleneck.SERVER_CPU, 250, 0);

        RunComparison comparison = compare(Searches.under(search, dialect, networks), search);

        assertThat(comparison.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(comparison.summary()).contains("Not comparable", difference);
    }

    @Test
    void aSearchThatDoesNotRecordItsGameIsComparedWithAWarning() {
        CapacityResult search = Searches.found(2000, Bottleneck.SERVER_CPU, 250, 0);

        RunComparison comparison = compare(Searches.under(search, null, null), Searches.under(search, "crafty", ""));

        assertThat(comparison.verdict()).isEqualTo(Verdict.PASS);
        assertThat(comparison.summary()).contains("does not record its game");
    }

    @ParameterizedTest
    @CsvSource({"1700, PASS", "1690, FAIL", "4000, PASS"})
    void ranksExactCapacities(int players, Verdict expected) {
        assertThat(compare(
                                Searches.found(2000, Bottleneck.SERVER_CPU, 250, 0),
                                Searches.found(players, Bottleneck.SERVER_CPU, 250, 0))
                        .verdict())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "200, GENERATOR, 64, SERVER_CPU, FAIL",
        "200, GENERATOR, 400, SERVER_CPU, PASS",
        "200, MAX_PLAYERS, 200, MAX_PLAYERS, PASS",
        "200, SERVER_CPU, 400, GENERATOR, PASS",
        "2000, SERVER_CPU, 500, GENERATOR, INVALID"
    })
    void anAtLeastFigureProvesAFallFromItButNotToIt(
            int base, Bottleneck baseLimit, int now, Bottleneck newLimit, Verdict expected) {
        RunComparison comparison =
                compare(Searches.found(base, baseLimit, 250, 0), Searches.found(now, newLimit, 200, 0));

        assertThat(comparison.verdict()).isEqualTo(expected);
        assertThat(comparison.summary()).containsPattern("CPU per player at \\d+ +250 µs +200 µs +-20.0%");
    }

    @ParameterizedTest
    @CsvSource({
        "arena, 16, tcp, 500, 9000, PASS",
        "chat, 16, tcp, 500, 20000, INVALID",
        "arena, 8, tcp, 500, 20000, INVALID",
        "arena, 16, ws-json, 500, 20000, INVALID",
        "arena, 16, tcp, 400, 20000, INVALID"
    })
    void theLoadMustBeTheSameButNotTheHold(
            String scenario, int roomSize, String wire, double stallMs, long holdMs, Verdict expected) {
        PlanFacts plan = new PlanFacts(
                scenario, "tickwire", List.of("tcp://a:1"), List.of(wire), 16, roomSize, 0, 0, holdMs, List.of(), "");
        LoadData.Builder now = Runs.withGroup(LoadData.builder(Written.RUN, plan), "all", 0, 20, 20);
        Function<SimulatedNetwork, Slice> nobody = network -> Slice.absent("all", "tcp://a:1", 0, 0, network);

        assertThat(compare(
                                judged(steady(20, 20).slice(nobody.apply(Runs.POOR))),
                                judged(now.slice(
                                        nobody.apply(new SimulatedNetwork("poor", 50, stallMs, 10_000, 0, false)))))
                        .verdict())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"json, tcp://a:1, tcp://a:1, json:poseDelay.p50", "all, tcp://b:1, tcp://c:1, tcp://c:1 poseDelay.p50"})
    void aSmallGroupOrOneServerCanRegressAlone(String group, String baseServer, String newServer, String row) {
        BiFunction<String, Double, Result> run = (server, ms) -> {
            LoadData.Builder data =
                    steady(70, 70).slice(Runs.slice("all", "tcp://a:1", 0, 0, Delay.of(Runs.all(70), Runs.all(70))));
            return judged(data.slice(Runs.slice(group, server, 0, 0, Delay.of(Runs.all(ms), Runs.all(ms)))));
        };

        RunComparison comparison = compare(run.apply(baseServer, 27.0), run.apply(newServer, 65.0));

        assertThat(comparison.summary())
                .contains("FAIL", row + " went from 27.0 ms to 65.0 ms")
                .doesNotContain("  poseDelay.p50 went");
    }

    @Test
    void namesANewlyMissedGateSaysThatTheGatesDifferAndLinksBothRuns() throws Exception {
        RunComparison comparison = compare(judged(steady(50, 50)), judged(steady(50, 50, "poseDelay.max<=40ms")));

        assertThat(comparison.summary())
                .contains(
                        "FAIL: the new run failed where the base did not",
                        "The new run missed poseDelay.max<=40ms: 50.0 ms. The base did not have this gate, and would not have met it",
                        "the list of gates is the defaults in the base, and poseDelay.max<=40ms in the new run")
                .containsPattern("gate poseDelay.max<=40ms +50.0 ms +50.0 ms +\\+0.0% +MISSED");
        assertThat(Written.of(comparison, folder.resolve("out")).html())
                .contains("href=\"../base/index.html\"", "href=\"../new/index.html\"");
    }

    @ParameterizedTest
    @CsvSource({"55000, PASS", "84000, FAIL"})
    void oneStallMoreInTheHoldIsNoRegression(long frozenMs, Verdict expected) {
        LongFunction<Result> run = frozen -> judged(steady(20, 20)
                .slice(new Slice(
                        "poor",
                        "tcp://a:1",
                        0,
                        300,
                        16,
                        16,
                        Map.of(),
                        new Smoothness(1_000_000 - frozen, 0, frozen, frozen),
                        Map.of(),
                        0,
                        Runs.POOR)));

        assertThat(compare(run.apply(35_000), run.apply(frozenMs)).verdict()).isEqualTo(expected);
    }

    @Test
    void aPooledMedianThatTipsIntoAnotherGroupIsNoRegression() {
        Histogram one = Distribution.newHistogram();
        one.recordValue(130_000);
        LoadData.Builder halves = Runs.withGroup(steady(25, 25), "mobile", 120, 130, 130);
        Result base = judged(halves);
        Slice oneMore = new Slice(
                "mobile",
                "tcp://a:1",
                0,
                120,
                0,
                0,
                Map.of(Measure.POSE_DELAY, Delay.of(one, one)),
                Smoothness.NONE,
                Map.of(),
                0,
                SimulatedNetwork.UNKNOWN);

        assertThat(compare(base, judged(halves.slice(oneMore))).summary())
                .containsPattern("  poseDelay.p50 +25.0 ms +130.0 ms")
                .contains("PASS");
    }

    @Test
    void aFailedBaseDoesNotExcuseAnotherGate() {
        assertThat(compare(judged(steady(95, 95, "chat.p99<1s")), judged(steady(101, 101, "chat.p99<1s")))
                        .verdict())
                .isEqualTo(Verdict.FAIL);
    }

    @Test
    void aMeasureThatTheNewRunLacksLeavesNoVerdict() {
        Slice chat = new Slice(
                "all",
                "tcp://a:1",
                0,
                0,
                0,
                0,
                Map.of(Measure.CHAT, Delay.of(Runs.all(5), Runs.all(5))),
                Smoothness.NONE,
                Map.of(),
                0,
                SimulatedNetwork.UNKNOWN);

        assertThat(compare(judged(steady(20, 20).slice(chat)), judged(steady(20, 20)))
                        .summary())
                .contains("INVALID", "Only the base has samples of chat.");
    }

    @Test
    void refusesResultsOfTwoKinds() {
        assertThatThrownBy(() -> compare(judged(steady(20, 20)), Searches.found(500, Bottleneck.GENERATOR, 200, 0)))
                .isInstanceOf(BadInputException.class);
    }

    private RunComparison compare(Result base, Result now) {
        return new RunComparison(
                base.writeTo(folder.resolve("base")).getParent(),
                now.writeTo(folder.resolve("new")).getParent(),
                Tolerance.DEFAULT,
                Written.RUN);
    }
}
