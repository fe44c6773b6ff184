package dev.tickwire.bots.internal.game.plugin;

import dev.tickwire.bots.Ability;
import dev.tickwire.bots.Dialect;
import dev.tickwire.bots.Group;
import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.bots.internal.spi.Game;
import dev.tickwire.bots.internal.spi.GameServer;
import dev.tickwire.bots.internal.spi.Host;
import dev.tickwire.bots.internal.spi.Prober;
import dev.tickwire.bots.internal.spi.Session;
import dev.tickwire.bots.internal.world.Subject;
import dev.tickwire.bots.internal.world.World;
import dev.tickwire.bots.internal.world.WorldRule;
import dev.tickwire.bots.internal.world.WorldTraits;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.common.Text;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.reports.Shard;
import dev.tickwire.reports.load.Measure;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A game that a {@link Dialect} written in Java translates. */
public final class PluginGame implements Game {
    private static final int HIGHEST_RATE = 128;
    private static final long LINGER = 5 * RunClock.SECOND;

    private final Dialect dialect;
    private final LoadPlan plan;
    private final Set<Ability> abilities;

    public PluginGame(Dialect dialect, LoadPlan plan) {
        this.dialect = dialect;
        this.plan = plan;
        abilities = dialect.abilities().stream()
                .filter(ability -> ability != Ability.TICKWIRE && ability != Ability.FILE)
                .collect(Collectors.toUnmodifiableSet());
        if (rate() < 1 || rate() > HIGHEST_RATE) {
            throw new BadInputException("the dialect " + name() + " has a rate of " + rate()
                    + ". Give it one from 1 to " + HIGHEST_RATE + ".");
        }
    }

    @Override
    public String name() {
        return dialect.name();
    }

    @Override
    public Set<Ability> abilities() {
        return abilities;
    }

    @Override
    public int rate() {
        return dialect.rate();
    }

    @Override
    public Map<Measure, String> absentMeasures() {
        Map<Measure, Ability> needs = Map.of(
                Measure.POSE_DELAY,
                Ability.MOVE,
                Measure.CHAT,
                Ability.CHAT,
                Measure.BLOCK_ACK,
                Ability.EDIT,
                Measure.SNAPSHOT_GAP,
                dialect.tickRate() > 0 ? Ability.POSITIONS : Ability.TICKWIRE);
        return Measure.builtIn().stream()
                .filter(measure ->
                        !Set.of(Measure.CONNECT, Measure.JOIN, Measure.RECOVERY).contains(measure))
                .filter(measure -> !abilities.contains(needs.getOrDefault(measure, Ability.TICKWIRE)))
                .collect(Collectors.toMap(
                        measure -> measure, measure -> "the dialect " + name() + " cannot measure it"));
    }

    @Override
    public Set<String> counters() {
        return abilities.contains(Ability.POSITIONS) ? Set.of(Subject.JUMPS) : Set.of();
    }

    @Override
    public void check(List<Group> groups, boolean scriptSupplies) {
        if (plan.urls().stream().anyMatch(Endpoint::udp)) {
            throw new BadInputException(
                    "the dialect " + name() + " cannot use udp://. Describe a game on UDP in a dialect file.");
        }
    }

    /** Logs in once on each wire, so that a wrong URL, version or login is not taken for a failing server. */
    @Override
    public boolean mayTimeByItself(Measure measure) {
        return false;
    }

    @Override
    public GameServer probe(Prober prober) {
        Server server = new Server(prober.url(), prober.timeConnecting());
        Set<String> tried = new HashSet<>();
        for (Group group : prober.groups()) {
            if (!prober.scriptDials() && tried.add(server.wire(group))) {
                prober.trial(server, group, 1, player -> player.connect(UnaryOperator.identity()))
                        .ifPresent(why -> {
                            throw new NoVerdictException(Text.line(prober.url() + " took no player of the dialect "
                                    + name() + " (" + why + "). Check the URL, the game's version and the login."));
                        });
            }
        }
        return server;
    }

    @Override
    public String ruleText(String rule) {
        return Map.of(
                        Dialect.LOST_EDIT,
                        "Every player of a room hears of each accepted edit.",
                        Dialect.DIFFERENT_BLOCKS,
                        "In the end, all players of a room see the same blocks.")
                .getOrDefault(rule, WorldRule.textOf(rule).orElse(""));
    }

    private final class Server implements GameServer {
        private final Endpoint url;
        private final @Nullable World world;
        private final double idleRoundTripMs;
        private final long tick = dialect.tickRate() > 0 ? RunClock.SECOND / dialect.tickRate() : 0;
        private final boolean echoes = abilities.contains(Ability.OWN_POSE);

        Server(Endpoint url, double idleRoundTripMs) {
            this.url = url;
            this.idleRoundTripMs = idleRoundTripMs;
            WorldTraits.Leavers leavers =
                    abilities.contains(Ability.LEAVERS) ? WorldTraits.Leavers.ANNOUNCED : WorldTraits.Leavers.UNCHECKED;
            WorldTraits traits =
                    new WorldTraits(tick, false, true, true, true, true, Double.POSITIVE_INFINITY, leavers, LINGER);
            world = abilities.contains(Ability.POSITIONS)
                    ? new World(
                            traits,
                            World.Timing.BY_SESSION,
                            echoes,
                            plan.shard().filter(Shard::hasOthers).isPresent())
                    : null;
        }

        @Override
        public double idleRoundTripMs() {
            return idleRoundTripMs;
        }

        @Override
        public InputDelay inputDelay() {
            return new InputDelay(Measure.POSE_DELAY, tick, 0, !echoes);
        }

        @Override
        public String wire(Group group) {
            return plan.wireOf(group, url).isWebSocket() ? "ws" : "tcp";
        }

        @Override
        public Function<Host, Session> sessions() {
            return host -> new PluginSession(
                    host, dialect, abilities, host.url().on(plan.wireOf(host.group(), host.url())), world);
        }
    }
}
