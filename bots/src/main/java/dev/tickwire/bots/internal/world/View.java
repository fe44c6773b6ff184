package dev.tickwire.bots.internal.world;

import dev.tickwire.bots.internal.measure.Findings;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.common.BadInputException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The players that the server shows to one bot. Each message only updates their tracks; twice a second these are checked
 * against the truth. It starts with the connection, since some games list the players before a join has ended. For the bot's
 * thread, but others may read {@link #tracks}.
 */
public final class View {
    /** The most players that one bot follows. */
    public static final int MOST_PLAYERS = 10_000;

    static final long CHECK_PERIOD = 500 * RunClock.MILLISECOND;

    /** All views together may take a quarter of the heap. */
    private static final AtomicLong FREE_BYTES =
            new AtomicLong(Runtime.getRuntime().maxMemory() / 4);

    private static final int TRACK_BYTES = 260;

    /** After this many sightings of one player, it is clear whether the server shows a player itself as often. */
    private static final int SIGHTINGS_TO_LEARN = 6;

    /** A bot has been shown more players than it can follow. */
    public static final class TooManyPlayers extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooManyPlayers(String reason) {
            super(reason, null, false, false);
        }
    }

    /** All that the checks need, once the bot has joined. */
    private record Joined(Subject self, Company company, PositionCheck positions, ViewSmoothness smoothness) {}

    final Map<Object, Track> tracks = new ConcurrentHashMap<>();

    /** When the last update came. */
    long heardAt;

    private final World world;
    private final Findings findings;
    private final long renderDelay;

    /** The tracks in the order of the last update, which the next one mostly repeats. */
    private Track[] listed = new Track[0];

    private final Routine routine = new Routine();
    private @Nullable Joined joined;
    private @Nullable Track own;
    private long sourcesWithSelf;
    private int message;
    private long namedAt;

    private long nextCheck = RunClock.NEVER;

    public View(World world, Findings findings) {
        this.world = world;
        this.findings = findings;
        renderDelay = world.traits.renderDelay();
    }

    /** Starts the checks. {@code allowance} is the most by which the bot's network delays a message and its answer. */
    public Subject join(Visit visit, String name, Object id, long allowance, long now) {
        routine.end(listed, heardAt);
        Subject self = new Subject(world, this, visit, name, Sightings.key(id), allowance);
        joined = new Joined(
                self,
                new Company(world, self, findings),
                new PositionCheck(world, self, findings),
                new ViewSmoothness(world, self));
        nextCheck = now + CHECK_PERIOD;
        heardAt = now;
        namedAt = now;
        world.add(self.id, self);
        own = tracks.get(self.id);
        visit.setSubject(self);
        return self;
    }

    /** The server has told the bot its id again. One that places players may have moved it to another room, even under the same id. */
    public void rename(Object id, long now) {
        if (joined == null) {
            return;
        }
        Subject self = joined.self;
        boolean changed = !self.id.equals(Sightings.key(id));
        if (changed) {
            routine.end(listed, heardAt);
            world.remove(self.id, self);
            self.id = Sightings.key(id);
            world.add(self.id, self);
            own = tracks.get(self.id);
        }
        // A server that says it with every update is moving nobody.
        if (!world.traits.dealtRooms() && (changed || now - namedAt > RunClock.SECOND)) {
            self.movedAt = now;
        }
        namedAt = now;
    }

    public void update(Sightings shown, long now) {
        Joined bot = joined;
        long silentSince = heardAt;
        heardAt = now;
        if (routine.takes(shown, now - silentSince <= renderDelay)) {
            for (int at = 0; at < routine.watchedCount; at++) {
                see(routine.watched[at], shown, routine.watched[at].listedAt, now);
            }
        } else {
            routine.end(listed, silentSince);
            updateAll(shown, silentSince, now);
        }
        if (bot != null && (!shown.partial || now - silentSince > world.traits.tick() / 4)) {
            bot.smoothness.sawUpdate(now);
        }
    }

    private void updateAll(Sightings shown, long silentSince, long now) {
        Joined bot = joined;
        if (bot != null) {
            bot.smoothness.settleSilence(tracks.values(), now);
        }
        if (bot != null && now - silentSince > renderDelay) {
            bot.smoothness.silenceEnded(tracks.values(), silentSince, now);
        }
        if (listed.length < shown.count) {
            listed = Arrays.copyOf(listed, shown.count);
        }
        message++;
        int distinct = 0;
        for (int index = 0; index < shown.count; index++) {
            Track track = listed[index];
            if (track == null || track.gone || !track.key.equals(shown.keys[index])) {
                track = trackOf(shown.ids[index], shown.keys[index]);
                listed[index] = track;
            }
            distinct += track.message == message ? 0 : 1;
            see(track, shown, index, now);
            if (track.witness || track.equals(own)) {
                routine.watch(track, index);
            }
        }
        if (!shown.partial && (distinct != tracks.size() || own == null)) {
            removeUnlisted(shown.source, now);
        }
        routine.begin(shown, bot != null && bot.smoothness.isSettled());
    }

    /** The server says that a player has gone. */
    public void left(Object id, long now) {
        Track track = tracks.get(Sightings.key(id));
        if (track != null) {
            routine.end(listed, heardAt);
            remove(track, now);
        }
    }

    /** Returns the id of some other player in sight. */
    public Optional<Object> anyOther(RandomGenerator random) {
        List<Track> others = tracks.values().stream()
                .filter(track -> !track.equals(own)
                        && track.inRange
                        && (track.subject == null || track.subject.leftAt == RunClock.NEVER))
                .toList();
        return others.isEmpty() ? Optional.empty() : Optional.of(others.get(random.nextInt(others.size())).id);
    }

    public void step(long now) {
        Joined bot = joined;
        if (bot == null || now < nextCheck) {
            return;
        }
        nextCheck = now + CHECK_PERIOD;
        routine.catchUp(listed, heardAt);
        // A dead player may be sent nothing at all. If that lasts, the bot's own standing still gives it away.
        boolean blind = bot.self.hidden || (!world.needsWitnesses() && now - heardAt > RunClock.SECOND + renderDelay);
        bot.self.check(now, findings);
        bot.company.check(now, blind);
        for (Track track : tracks.values()) {
            Subject other = track.subject;
            if (other != null) {
                learnFrom(track);
                bot.positions.check(track, other, now, blind);
                bot.smoothness.check(track, other, now);
                updateWitness(track, other, now);
            }
        }
        if (own != null && own.sightings >= SIGHTINGS_TO_LEARN && world.isLearning()) {
            world.learn(true);
        }
    }

    /** Tells whether something that began before {@code time} may yet prove to be a fault. */
    public boolean hasDoubtsFrom(long time, long now) {
        Joined bot = joined;
        return bot != null
                && (bot.self.isStillSince(time, now)
                        || bot.company.hasDoubtsFrom(time)
                        || tracks.values().stream().anyMatch(track -> bot.positions.hasDoubts(track, time, now)));
    }

    public void observe(Observations all, long now) {
        if (joined != null
                && joined.self.wasNeverShown()
                && now - joined.self.visit.presence().movingSince() > Company.LONGEST_ABSENCE) {
            all.add(Discrepancy.violation(
                    WorldRule.NOBODY_LEFT_OUT.toString(),
                    name(),
                    name() + " joined and walked, but was never shown in the world, not even to itself"));
        }
    }

    /** Counts the time for which players have been frozen so far. */
    public void finish(long now) {
        routine.end(listed, heardAt);
        if (joined != null) {
            joined.smoothness.finish(tracks.values(), heardAt, now);
            heardAt = Math.max(heardAt, now);
        }
    }

    /** The bot has left, and sees nobody any more. */
    public void close(long now) {
        finish(now);
        if (joined != null) {
            joined.self.leftAt = now;
            world.remove(joined.self.id, joined.self);
            joined = null;
        }
        tracks.values().forEach(track -> remove(track, now));
    }

    String name() {
        Joined bot = joined;
        return bot == null ? "a bot" : bot.self.name;
    }

    @SuppressWarnings("ReferenceEquality") // This runs for every player of every message.
    private void see(Track track, Sightings shown, int index, long now) {
        track.message = message;
        track.seenAt = now;
        track.sightings++;
        double x = orLast(shown.places[3 * index], track.x);
        double y = orLast(shown.places[3 * index + 1], track.y);
        double z = orLast(shown.places[3 * index + 2], track.z);
        boolean placed = shown.placed[index] && (track.isPlaced() || shown.places[3 * index] != Sightings.UNCHANGED);
        Joined bot = joined;
        if (placed && (x != track.x || y != track.y || z != track.z)) {
            if (now - track.changedAt > renderDelay && bot != null) {
                bot.smoothness.gapEnded(track, now);
            }
            track.moveTo(x, y, z, now);
        }
        if (track == own && bot != null) {
            sourcesWithSelf |= 1L << shown.source;
            if (!world.needsWitnesses()) {
                bot.self.shown(placed ? x : Double.NaN, y, z, shown.acks[index], now);
            }
        } else if (track.witness && bot != null) {
            Subject other = Objects.requireNonNull(track.subject);
            long ack = shown.acks[index];
            other.visit.runFrom(bot.self.visit, () -> other.shown(placed ? x : Double.NaN, y, z, ack, now));
        }
    }

    private Track trackOf(Object id, Object key) {
        Track track = tracks.get(key);
        if (track == null) {
            if (FREE_BYTES.get() < 0 && tracks.size() <= 2 * world.bots()) {
                throw new BadInputException(
                        "The generator's heap is too small for its bots to follow each other. Give Java more, as with JAVA_OPTS=-Xmx4g.");
            }
            if (tracks.size() >= MOST_PLAYERS || FREE_BYTES.get() < 0) {
                throw new TooManyPlayers(
                        tracks.size() >= MOST_PLAYERS
                                ? "the server shows over " + MOST_PLAYERS + " players at once"
                                : "the server shows more players than this generator's heap can follow");
            }
            track = new Track(id, key);
            FREE_BYTES.addAndGet(-bytesOf(track));
            tracks.put(key, track);
            own = joined != null && key.equals(joined.self.id) ? track : own;
        }
        return track;
    }

    /** A list of the others says nothing of the bot itself, so only one that has had it can drop it. */
    private void removeUnlisted(int source, long now) {
        boolean listsSelf = (sourcesWithSelf & (1L << source)) != 0;
        for (Track track : tracks.values()) {
            if (track.message != message && (listsSelf || !track.equals(own))) {
                remove(track, now);
            }
        }
        if (own == null && joined != null && world.showsSelf().orElse(false)) {
            joined.self.hide(now);
        }
    }

    private void remove(Track track, long now) {
        tracks.remove(track.key);
        FREE_BYTES.addAndGet(bytesOf(track));
        track.gone = true;
        Subject other = track.subject;
        if (other != null) {
            releaseWitness(track, other, now);
        }
        if (joined == null) {
            return;
        }
        if (track.equals(own)) {
            own = null;
            if (!world.needsWitnesses()) {
                joined.self.hide(now);
            }
        } else if (other != null) {
            joined.smoothness.stop(track, now);
            joined.company.lostSightOf(other, now);
        }
    }

    private void learnFrom(Track other) {
        if (world.isLearning()
                && other.sightings >= SIGHTINGS_TO_LEARN
                && Objects.requireNonNull(joined).self.visit.presence().isMoving()) {
            world.learn(own != null && 2 * own.sightings >= other.sightings);
        }
    }

    /** Whoever checks first becomes the witness. The first to see an input would flatter the server instead. */
    private void updateWitness(Track track, Subject other, long now) {
        if (!track.inRange || other.leftAt != RunClock.NEVER) {
            releaseWitness(track, other, now);
        } else if (world.needsWitnesses() && !track.witness && other.witness.compareAndSet(null, this)) {
            track.witness = true;
            routine.end(listed, heardAt);
            double x = track.x;
            double y = track.y;
            double z = track.z;
            other.visit.execute(() -> {
                other.restart(now);
                other.shown(x, y, z, Sightings.NO_ACK, now);
            });
        }
    }

    void releaseWitness(Track track, Subject other, long now) {
        if (track.witness) {
            track.witness = false;
            other.witness.set(null);
            other.visit.execute(() -> other.restart(now));
        }
    }

    private static double orLast(double coordinate, double last) {
        return coordinate == Sightings.UNCHANGED ? last : coordinate;
    }

    private static long bytesOf(Track track) {
        return TRACK_BYTES + (track.key instanceof String text ? 2L * text.length() : 0);
    }
}
