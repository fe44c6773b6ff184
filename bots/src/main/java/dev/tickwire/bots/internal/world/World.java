package dev.tickwire.bots.internal.world;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One server's world: what its description says, what the first bots learn of it, and which bots are in it. Any thread may
 * use it. It keeps no times, so what a trial has learnt holds for the run after it.
 */
public final class World {
    /** How an input is known to have shown. */
    public enum Timing {
        /** The server gives a player's latest input with its position. */
        ACK,
        /** The server shows the position that the input had. */
        POSITION,
        /** Now and then a bot reverses, and is shown to turn. */
        TURN,
        /** In a way that the game's session follows itself. */
        BY_SESSION,
        NONE
    }

    private static final int BASELINE_TURNS = 6;

    final WorldTraits traits;

    /** Whether other processes play bots of the same run. */
    final boolean hasOtherShards;

    /** How the positions that time inputs are rounded. A server may be more exact with those than with the others. */
    final Grid ownGrid = new Grid();

    final Grid othersGrid = new Grid();

    private final Map<Object, List<Subject>> subjectsById = new ConcurrentHashMap<>();
    private final AtomicInteger bots = new AtomicInteger();
    private final List<Long> firstTurns = new ArrayList<>();
    private volatile @Nullable Boolean showsSelf;
    private volatile Timing timing;
    private volatile boolean inputsShow;
    private volatile boolean anybodyMoved;
    private volatile boolean aLeaverVanished;

    /** {@code showsSelf} says whether a player is sent its own position; null if that is still to be learnt. */
    public World(WorldTraits traits, Timing timing, @Nullable Boolean showsSelf, boolean hasOtherShards) {
        this.traits = traits;
        this.hasOtherShards = hasOtherShards;
        this.timing = timing;
        this.showsSelf = showsSelf;
    }

    public WorldTraits traits() {
        return traits;
    }

    public Timing timing() {
        return timing;
    }

    public Optional<Boolean> showsSelf() {
        return Optional.ofNullable(showsSelf);
    }

    /** Tells whether any input has been seen to show. */
    public boolean inputsShow() {
        return inputsShow;
    }

    public boolean anybodyMoved() {
        return anybodyMoved;
    }

    /** Returns the median of the first few turns. It is mostly the game's own inertia. */
    public synchronized OptionalDouble idleTurnMs() {
        return firstTurns.isEmpty()
                ? OptionalDouble.empty()
                : OptionalDouble.of(firstTurns.stream().sorted().toList().get(firstTurns.size() / 2) / 1e6);
    }

    public synchronized boolean hasSeenEnoughTurns() {
        return firstTurns.size() == BASELINE_TURNS;
    }

    /** Tells whether the bots must rely on each other to see themselves. */
    boolean needsWitnesses() {
        return Boolean.FALSE.equals(showsSelf);
    }

    boolean isLearning() {
        return showsSelf == null;
    }

    /** Tells whether a bot's inputs are the truth about where it is, since the server does not tell it. */
    boolean inputsAreTruth() {
        return traits.sendsPositions() && needsWitnesses();
    }

    synchronized void learn(boolean selfShown) {
        if (showsSelf == null) {
            showsSelf = selfShown;
        }
    }

    public void sawInput() {
        if (!inputsShow) {
            inputsShow = true;
        }
    }

    void sawMovement() {
        if (!anybodyMoved) {
            anybodyMoved = true;
        }
    }

    /** The positions in the inputs are only targets, as in a game where one clicks to move. */
    synchronized void fallBackToTurns() {
        if (!inputsShow && !needsWitnesses() && traits.tick() > 0) {
            timing = Timing.TURN;
        }
    }

    synchronized void sawTurn(long nanos) {
        if (firstTurns.size() < BASELINE_TURNS) {
            firstTurns.add(nanos);
        }
    }

    /** Forgets how the trial's bots left, which says nothing of how the server fares under load. */
    public void endTrial() {
        aLeaverVanished = false;
    }

    void sawLeaverVanish() {
        aLeaverVanished = true;
    }

    /** Where a goodbye can be lost, one leaver that stays proves nothing if another was removed. */
    boolean excusesLeavers() {
        return traits.leavers() == WorldTraits.Leavers.IF_HEARD && aLeaverVanished;
    }

    int bots() {
        return bots.get();
    }

    /** Returns the bots with this id. There can be one in each of the server's rooms. */
    List<Subject> withId(Object id) {
        return subjectsById.getOrDefault(id, List.of());
    }

    void add(Object id, Subject subject) {
        bots.incrementAndGet();
        subjectsById.merge(
                id,
                List.of(subject),
                (known, one) -> Stream.concat(known.stream(), one.stream()).toList());
    }

    void remove(Object id, Subject subject) {
        bots.decrementAndGet();
        subjectsById.computeIfPresent(
                id,
                (unused, known) -> known.size() == 1
                        ? null
                        : known.stream().filter(other -> !other.equals(subject)).toList());
    }
}
