package dev.tickwire.bots.internal.world;

import dev.tickwire.bots.internal.measure.Findings;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.common.Durations;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.reports.result.Figures;
import java.time.Duration;

/**
 * Checks that one bot sees the others where they truly are, and no longer sees those who have left. A position is judged a
 * check after it was seen, since the truth may reach the other bot later than the news reaches this one.
 */
final class PositionCheck {
    private static final long LONGEST_LAG = RunClock.SECOND;

    /** A wrong position is a strike, and a right one takes half of one back: a stale path may cross the true one. */
    private static final int STRIKES = 3;

    /** A generator that lost more time than this may have read either side late. */
    private static final long LONGEST_STALL = 250 * RunClock.MILLISECOND;

    private final World world;
    private final Subject self;
    private final Findings findings;

    PositionCheck(World world, Subject self, Findings findings) {
        this.world = world;
        this.self = self;
        this.findings = findings;
    }

    void check(Track track, Subject other, long now, boolean blind) {
        if (other.leftAt != RunClock.NEVER) {
            checkLeaver(track, other, now);
            return;
        }
        // A bot that learns where it is only from a witness must be given one, however far it seems to be.
        boolean unknown = world.needsWitnesses() && !world.inputsAreTruth() && now - track.seenAt < View.CHECK_PERIOD;
        track.inRange = unknown || Company.inRange(world.traits, self, other);
        if (blind
                || other.hidden
                || !track.inRange
                || !track.isPlaced()
                || other.truth.isEmpty()
                || world.isLearning()
                || hasStalled(now)) {
            track.sample = null;
            track.strikes = 0;
            return;
        }
        Vec3 sample = track.sample;
        if (sample != null) {
            boolean truthIsComplete = other.checkedAt >= track.sampledAt + other.allowance + View.CHECK_PERIOD / 4;
            boolean isTrue = wasAt(other, sample, track.sampledAt);
            if (!isTrue && !truthIsComplete) {
                return;
            }
            track.strikes = isTrue ? Math.max(0, track.strikes - 0.5) : track.strikes + 1;
            if (track.strikes >= STRIKES && !track.reported) {
                track.reported = true;
                report(track, other, sample);
            }
        }
        if (track.changedAt > track.sampledAt) {
            world.othersGrid.add(track.x, track.z);
        }
        if (other.truth.isExactlyAt(track.x, track.y, track.z)) {
            track.sample = null;
            track.strikes = Math.max(0, track.strikes - 0.5);
        } else {
            track.sample = new Vec3((float) track.x, (float) track.y, (float) track.z);
        }
        track.sampledAt = now;
        track.sampleStillFor = now - track.changedAt;
    }

    boolean hasDoubts(Track track, long holdEnd, long now) {
        Subject other = track.subject;
        if (other == null || track.reported) {
            return false;
        }
        // By then a fault from before the hold's end has had time to collect its strikes.
        return other.leftAt != RunClock.NEVER
                ? world.traits.leavers() != WorldTraits.Leavers.UNCHECKED
                        && track.inRange
                        && now < dueToVanish(other) + 2 * View.CHECK_PERIOD
                : track.strikes >= 1 && now < holdEnd + 2 * STRIKES * View.CHECK_PERIOD;
    }

    private void checkLeaver(Track track, Subject other, long now) {
        WorldTraits.Leavers leavers = world.traits.leavers();
        long due = dueToVanish(other);
        // A bot that is sent nothing any more may be in a match that ended with the leaver.
        boolean stillShown = leavers == WorldTraits.Leavers.UNLISTED
                ? track.seenAt > due
                : self.view.heardAt > due && !self.hidden && track.inRange;
        if (track.reported
                || !stillShown
                || leavers == WorldTraits.Leavers.UNCHECKED
                || world.excusesLeavers()
                || hasStalled(now)
                || mayHaveGoneToAnotherShard(other)
                || world.withId(track.key).stream()
                        .anyMatch(newcomer -> newcomer.visit.presence().joinedAt() > other.leftAt)) {
            return;
        }
        track.reported = true;
        findings.violation(
                WorldRule.LEAVERS_VANISH.toString(),
                self.name + " still saw " + other.name + " at " + world.traits.show(track.x, track.y, track.z) + ", "
                        + Figures.millis((now - other.leftAt) / 1e6) + " after " + other.name
                        + " had left. The game's linger allows "
                        + Durations.format(Duration.ofNanos(world.traits.linger()))
                        + "; raise it if that is on purpose");
    }

    /**
     * A leaver's id may be given to another shard's newcomer, unless the plan keeps the shards in separate rooms. After the
     * hold nobody comes, and some bots still leave.
     */
    private boolean mayHaveGoneToAnotherShard(Subject leaver) {
        boolean keptApart = world.traits.dealtRooms() && self.visit.room().hasOnlyBots();
        return world.hasOtherShards
                && !keptApart
                && leaver.leftAt < self.visit.recorder().clock().holdUntil();
    }

    /** A server that drops players by a timer needs a tick or two beyond it. */
    private long dueToVanish(Subject other) {
        return other.leftAt
                + world.traits.linger()
                + self.allowance
                + other.allowance
                + world.traits.renderDelay()
                + View.CHECK_PERIOD / 2;
    }

    private boolean wasAt(Subject other, Vec3 place, long time) {
        long since = time - LONGEST_LAG - self.allowance - other.allowance - world.traits.tick();
        return other.truth.leftAt(place.x(), place.y(), place.z(), since, world.othersGrid, world.inputsAreTruth())
                >= 0;
    }

    private boolean hasStalled(long now) {
        return self.visit.recorder().stalls().since(now - 2 * RunClock.SECOND, now) > LONGEST_STALL;
    }

    private void report(Track track, Subject other, Vec3 seen) {
        long leftAt = other.truth.leftAt(seen.x(), seen.y(), seen.z(), 0, world.othersGrid, false);
        String how = track.sampleStillFor > LONGEST_LAG
                ? ", frozen for " + Figures.millis(track.sampleStillFor / 1e6)
                : leftAt >= 0 && leftAt < track.sampledAt
                        ? ", where it had been " + Figures.millis((track.sampledAt - leftAt) / 1e6) + " earlier"
                        : "";
        View witness = other.witness.get();
        String source = world.inputsAreTruth()
                ? other.name + " had sent "
                : witness == null ? other.name + " saw itself at " : witness.name() + " saw it at ";
        Vec3 truth = other.truth.at(track.sampledAt);
        findings.violation(
                WorldRule.TRUE_POSITIONS.toString(),
                self.name + " saw " + other.name + " at " + world.traits.show(seen.x(), seen.y(), seen.z()) + how
                        + ", while " + source + world.traits.show(truth.x(), truth.y(), truth.z()));
    }
}
