package dev.tickwire.bots.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tickwire.bots.Ability;
import dev.tickwire.bots.Dialect;
import dev.tickwire.bots.Group;
import dev.tickwire.bots.Line;
import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.internal.game.plugin.PluginGame;
import dev.tickwire.bots.internal.measure.MeasureRegistry;
import dev.tickwire.bots.internal.spi.Game;
import dev.tickwire.bots.internal.transport.SimulatedTransport;
import dev.tickwire.bots.run.ServerProber;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.reports.Shard;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SwarmTest {
    private static final int PLAYERS = 512;

    private static class Plugin implements Dialect {
        @Override
        public String name() {
            return "plugin";
        }

        @Override
        public Set<Ability> abilities() {
            return Set.of(Ability.MOVE);
        }

        @Override
        public Speaker open(Line line) {
            throw new AssertionError("nobody connects");
        }
    }

    @Test
    void aPluginsRoomStaysOnOneThread() {
        assertThat(playersOnEachThread(new Plugin())).containsExactly(PLAYERS, 0);
    }

    @Test
    void aPluginsRoomStaysInOneShard() {
        LoadPlan plan = LoadPlan.builder()
                .urls("ws://game.test")
                .players(PLAYERS)
                .roomSize(PLAYERS)
                .dialect(new Plugin())
                .shard(new Shard(1, 2, null))
                .build();

        assertThat(new Placement(plan, List.of(Group.named("players"))).players())
                .isEqualTo(PLAYERS);
    }

    @Test
    void aPluginMayLetALargeRoomSpanThreads() {
        var threadSafe = new Plugin() {
            @Override
            public boolean roomsMayBeDivided() {
                return true;
            }
        };

        assertThat(playersOnEachThread(threadSafe)).containsExactly(PLAYERS / 2, PLAYERS / 2);
    }

    private static List<Integer> playersOnEachThread(Dialect dialect) {
        LoadPlan plan = LoadPlan.builder()
                .urls("ws://game.test")
                .players(PLAYERS)
                .roomSize(PLAYERS)
                .dialect(dialect)
                .build();
        Group group = Group.named("players");
        Game game = new PluginGame(dialect, plan);
        var transport = new SimulatedTransport();
        Endpoint url = plan.urls().get(0);
        var placement = new Placement(plan, List.of(group));
        var measures = new MeasureRegistry(game.measures());
        var swarm = new Swarm(
                placement,
                game,
                List.of(new Target(
                        url, game.probe(new ServerProber(placement, game, measures, url, true, true, transport)))),
                new RunState.Script(measures, Set.of(), Set.of(), false),
                transport);
        IntStream.range(0, PLAYERS).forEach(number -> swarm.newPlayer(group));
        return swarm.onThreads(thread -> thread.players().size());
    }
}
