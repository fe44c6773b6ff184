package dev.tickwire.scenarios;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.protocol.ClientMessage;
import dev.tickwire.protocol.ServerMessage;
import dev.tickwire.protocol.Wire;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.load.LoadData;
import dev.tickwire.reports.load.LoadResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A room whose bots are on several threads, or of several shards, passes on a sound server. */
class SpreadRoomTest {
    private final List<ServerMessage.Welcome> welcomes = new ArrayList<>();

    @Test
    void aRoomOnTwoThreadsPasses() {
        SimulatedLoad load = oneRoom(Scenario.ARENA, 66);
        load.plan.duration(ofSeconds(2));
        load.server.loops = 2;

        assertPassedInOneRoom(load.play(), 66);
    }

    @Test
    void aRoomOfTwoShardsPassesAndIsNotThatOfAnotherRun() {
        assertPassedInOneRoom(oneRoom(Scenario.RELAY, 18).playShards(1, 2, 1000), 18);
        String code = welcomes.get(0).room().code();
        welcomes.clear();

        assertPassedInOneRoom(oneRoom(Scenario.RELAY, 18).playShards(2, 2, 2000), 18);
        assertThat(welcomes.get(0).room().code()).isNotEqualTo(code);
    }

    @Test
    void theFirstShardHasOpenedTheRoomBeforeAnotherAsks() {
        SimulatedLoad load = oneRoom(Scenario.ARENA, 18);
        load.plan.ramp(Duration.ZERO).duration(ofSeconds(1));
        List<Long> askedAt = new ArrayList<>();
        load.tampers = () -> message -> {
            if (message instanceof ClientMessage.CreateRoom) {
                askedAt.add(load.server.nanoTime());
            }
            return List.of(message);
        };

        load.playShards(1, 2, 1000);

        assertThat(askedAt).hasSize(18);
        assertThat(askedAt.get(9) - askedAt.get(8))
                .isGreaterThan(Duration.ofMillis(300).toNanos());
    }

    @Test
    void aShardsPlayerWaitsForThePlaceThatTheServerHasNotFreedYet() {
        SimulatedLoad load = oneRoom(Scenario.CHURN, 18);
        load.server.hangUpDelay = ofSeconds(1);

        LoadData data = load.playShards(1, 2, 1000).data();

        assertThat(List.of(data.violations(), data.drops(), data.failedActions()))
                .containsOnly(Map.of());
        assertThat(welcomes).hasSize(2 * 18);
    }

    @Test
    void aShardWaitsForTheOthersAndThenLetsThemCloseTheRoom() {
        SimulatedLoad load = oneRoom(Scenario.ARENA, 18);
        long closing = load.server.nanoTime()
                + load.plan.build().intoHold(1).plusSeconds(4).toNanos();
        AtomicInteger putOut = new AtomicInteger();
        load.tampers = () -> message -> {
            if (message instanceof ServerMessage.Snapshot && load.server.nanoTime() > closing) {
                putOut.incrementAndGet();
                return List.of(new ServerMessage.Disconnect(1, "kicked", "the host left", null));
            }
            return List.of(message);
        };

        LoadResult result = load.playShards(1, 2, 1000);

        assertThat(putOut).hasValueGreaterThanOrEqualTo(18);
        assertThat(result.verdict()).as("%s", result).isEqualTo(Verdict.PASS);
    }

    /** Another shard's bot that is dropped as the hold ends has 20 s to come back, and its shard compares only then. */
    @ParameterizedTest
    @CsvSource({"false, 5", "true, 25"})
    void aShardKeepsItsPlayersInTheRoomUntilTheOthersCanHaveCompared(boolean reconnects, long seconds) {
        SimulatedLoad load = oneRoom(Scenario.ARENA, 18);
        load.plan.duration(ofSeconds(1)).reconnect(reconnects);
        long holdEnd = load.server.nanoTime() + load.plan.build().intoHold(1).toNanos();
        List<AtomicLong> lastInputs = new ArrayList<>();
        load.tampers = () -> {
            AtomicLong last = new AtomicLong();
            lastInputs.add(last);
            return message -> {
                if (message instanceof ClientMessage.Input) {
                    last.set(load.server.nanoTime());
                }
                return List.of(message);
            };
        };

        LoadResult result = load.playShards(1, 2, 1000);

        assertThat(result.verdict()).as("%s", result).isEqualTo(Verdict.PASS);
        assertThat(lastInputs).hasSize(18);
        long firstToStop = lastInputs.stream().mapToLong(AtomicLong::get).min().orElseThrow();
        assertThat(Duration.ofNanos(firstToStop - holdEnd))
                .isBetween(ofSeconds(seconds).minusMillis(100), ofSeconds(seconds + 2));
    }

    @Tag("proof")
    @ParameterizedTest
    @EnumSource(names = {"RELAY", "BUILD"})
    void aRoomOfTwoShardsWithTwoThreadsEachPasses(Scenario scenario) {
        SimulatedLoad load = oneRoom(scenario, 132);
        load.server.loops = 2;

        assertPassedInOneRoom(load.playShards(2, 2, 1000), 132);
    }

    private SimulatedLoad oneRoom(Scenario scenario, int players) {
        SimulatedLoad load = new SimulatedLoad(scenario, Wire.TCP);
        load.plan.players(players).roomSize(players).warmup(ofSeconds(1)).duration(ofSeconds(5));
        load.tampers = () -> message -> {
            if (message instanceof ServerMessage.Welcome welcome) {
                welcomes.add(welcome);
            }
            return List.of(message);
        };
        return load;
    }

    private void assertPassedInOneRoom(LoadResult result, int players) {
        LoadData data = result.data();
        assertThat(List.of(data.violations(), data.drops(), data.failedActions()))
                .containsOnly(Map.of());
        assertThat(result.verdict()).as("%s", result).isEqualTo(Verdict.PASS);
        assertThat(welcomes.stream().map(welcome -> welcome.room().code()).distinct())
                .hasSize(1);
        assertThat(welcomes).anyMatch(welcome -> welcome.players().size() == players);
    }
}
