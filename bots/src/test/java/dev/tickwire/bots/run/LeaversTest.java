package dev.tickwire.bots.run;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.bots.Behaviours;
import dev.tickwire.bots.driver.Player;
import dev.tickwire.reports.Shard;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.load.LoadResult;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A player who leaves in the hold must vanish, unless another shard's bot may have been given its id. */
class LeaversTest {
    /** Who chooses a bot's room. */
    enum Rooms {
        PLAN,
        PLAN_ACROSS_SHARDS,
        SCRIPT,
        SERVER
    }

    private final SimulatedGame game = new SimulatedGame(1);
    private int arrivals;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"PLAN, 1", "SCRIPT, 1", "SERVER, 1", "PLAN, 2"})
    void aLeaverThatStaysOnlyUnderLoadIsFound(Rooms rooms, int shards) {
        game.keepsLeaver = (viewer, leaver) -> game.after(0) && !game.after(14);

        LoadResult result = play(rooms, shards);

        assertThat(result.data().violations()).as(result.summary()).containsOnlyKeys("leavers-vanish");
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAN_ACROSS_SHARDS", "SCRIPT", "SERVER"})
    void anotherShardsNewcomerIsNotTakenForTheLeaver(Rooms rooms) {
        game.refills = () -> game.after(0) && !game.after(14);

        LoadResult result = play(rooms, 2);

        assertThat(result.verdict()).as(result.summary()).isEqualTo(Verdict.PASS);
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAN_ACROSS_SHARDS", "SCRIPT", "SERVER"})
    void aShardStillFindsALeaverThatStaysAfterTheHold(Rooms rooms) {
        game.keepsLeaver = (viewer, leaver) -> game.after(0);

        LoadResult result = play(rooms, 2);

        assertThat(result.data().violations()).as(result.summary()).containsOnlyKeys("leavers-vanish");
    }

    private LoadResult play(Rooms rooms, int shards) {
        game.placesPlayers = rooms == Rooms.SERVER;
        game.run.plan.shard(new Shard(1, shards, null)).players(6 * shards).duration(ofSeconds(11));
        if (rooms == Rooms.PLAN_ACROSS_SHARDS) {
            game.run.plan.players(18).roomSize(18);
        }
        game.script = run -> run.run(player -> visit(player, rooms, ++arrivals == 3));
        return game.play(folder);
    }

    private static CompletableFuture<?> visit(Player player, Rooms rooms, boolean leaves) {
        return player.perform(
                "play",
                () -> player.connect(UnaryOperator.identity())
                        .thenCompose(connected -> rooms == Rooms.SCRIPT ? player.open("lobby", 0) : player.join())
                        .thenCompose(joined -> player.play(Behaviours.wander()))
                        .thenCompose(playing -> player.stayUntil(leaves ? ofSeconds(6) : Player.THE_END))
                        .thenCompose(due -> leaves ? player.leave() : CompletableFuture.completedFuture(null)));
    }
}
