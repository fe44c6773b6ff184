package dev.tickwire.bots.internal.game.file;

import dev.tickwire.bots.Group;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.bots.internal.spi.GameServer;
import dev.tickwire.bots.internal.spi.Host;
import dev.tickwire.bots.internal.spi.Session;
import dev.tickwire.bots.internal.world.World;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.reports.load.Measure;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One server of a game from a file, with what the trial learnt of it. */
final class FileServer implements GameServer {
    private static final long LONGEST_WITHOUT_UPDATES = 2 * RunClock.SECOND;

    private final FileGame game;
    private final Endpoint url;
    private final World world;
    private final AtomicBoolean notedStop = new AtomicBoolean();
    private double idleRoundTripMs;
    private OptionalDouble idleTurnMs = OptionalDouble.empty();
    private @Nullable Trial trial;

    FileServer(FileGame game, Endpoint url, World world) {
        this.game = game;
        this.url = url;
        this.world = world;
    }

    World world() {
        return world;
    }

    /** Lets a trial follow the sessions from now on; null for none. */
    void watchedBy(@Nullable Trial trial) {
        this.trial = trial;
    }

    /** Names the first message after which a bot has had no update for long. It may tell of the player's death. */
    void noteIfUpdatesStopped(Host host, Message unmatched, long nanos) {
        double tickRate = game.file().tickRate();
        if (tickRate > 0
                && nanos > LONGEST_WITHOUT_UPDATES + 3 * RunClock.SECOND / tickRate
                && !notedStop.getAndSet(true)) {
            host.thread()
                    .incidents()
                    .note(
                            "A bot's updates stopped after " + SessionTap.show(unmatched.value)
                                    + ", which no rule takes. If that means that its player died, the server may not be at fault: give the dialect file a reply that respawns.");
        }
    }

    void setIdle(double roundTripMs) {
        idleRoundTripMs = roundTripMs;
        idleTurnMs = world.idleTurnMs();
        world.endTrial();
    }

    @Override
    public double idleRoundTripMs() {
        return idleRoundTripMs;
    }

    @Override
    public String wire(Group group) {
        return url.udp() ? "udp" : url.webSocket() ? "ws" : "tcp";
    }

    @Override
    public Function<Host, Session> sessions() {
        MessageCache cache = new MessageCache();
        Trial watching = trial;
        return host -> watching == null
                ? new FileSession(host, game, this, cache, Trace.NONE)
                : watching.follow(host, trace -> new FileSession(host, game, this, cache, trace));
    }

    @Override
    public InputDelay inputDelay() {
        boolean turns = world.timing() == World.Timing.TURN;
        // Without a trial, the first turns of the ramp stand in for it.
        double inertiaMs = turns ? idleTurnMs.orElse(world.idleTurnMs().orElse(0)) : 0;
        return new InputDelay(
                turns ? Measure.TURN_DELAY : Measure.POSE_DELAY,
                world.traits().tick(),
                inertiaMs,
                world.timing() != World.Timing.BY_SESSION && !world.showsSelf().orElse(true));
    }
}
