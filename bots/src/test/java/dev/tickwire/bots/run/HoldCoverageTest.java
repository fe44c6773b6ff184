package dev.tickwire.bots.run;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.bots.Behaviours;
import dev.tickwire.bots.driver.Player;
import dev.tickwire.reports.Shard;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.load.LoadResult;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run cannot pass on less load than was planned. */
class HoldCoverageTest {
    private final SimulatedRun run = new SimulatedRun();
    private final EchoGame game = new EchoGame(run);
    private int arrivals;

    @BeforeEach
    void planTwenty() {
        run.plan.players(20).roomSize(20);
    }

    @Test
    void playersWhoOnlyTakeTurnsGiveNoVerdict() {
        // Each has gone before the next but one comes, and the last stays.
        LoadResult result =
                run.run(player -> visit(player, ++arrivals == 20 ? Player.THE_END : ofMillis(50L * arrivals)));

        assertThat(result.joined()).isEqualTo(20);
        assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
        assertThat(result.reasons())
                .singleElement()
                .asString()
                .startsWith("On average 1 players were playing in the hold, where the plan has 20.");
    }

    @Test
    void someMayLeaveOnPurpose() {
        assertThat(run.run(player -> visit(player, ++arrivals % 2 == 0 ? Player.THE_END : ofSeconds(6)))
                        .verdict())
                .isEqualTo(Verdict.PASS);
    }

    @ParameterizedTest
    @CsvSource({"2, pass", "19, fail", "20, fail"})
    void aGateThatAllowsDropsDoesNotAllowAnEmptyHold(int dropped, String verdict) {
        run.plan.gates("disconnects.lost<=100%");
        run.at(ofSeconds(5), () -> IntStream.range(0, dropped).forEach(player -> game.hangUpOn(2 + player)));

        LoadResult result = run.play(Behaviours.wander());

        assertThat(result.verdict()).as(result.summary()).hasToString(verdict);
    }

    @Test
    void aShardThatGetsNoRoomHasNothingToFallShortOf() {
        run.plan.players(32).roomSize(16).shard(new Shard(3, 3, null));

        LoadResult result = run.play(Behaviours.wander());

        assertThat(result.joined()).isZero();
        assertThat(result.verdict()).as(result.summary()).isEqualTo(Verdict.PASS);
    }

    private static CompletableFuture<?> visit(Player player, Duration until) {
        return player.perform(
                        "play",
                        () -> player.connect(UnaryOperator.identity())
                                .thenCompose(connected -> player.join())
                                .thenCompose(joined -> player.play(Behaviours.wander()))
                                .thenCompose(playing -> player.stayUntil(until)))
                .thenRun(player::release);
    }
}
