package dev.tickwire.bots.internal.world;

import dev.tickwire.bots.Pose;
import dev.tickwire.bots.internal.measure.Findings;
import dev.tickwire.bots.internal.measure.InputLog;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.protocol.Vec3;
import dev.tickwire.reports.load.Measure;
import dev.tickwire.reports.result.Figures;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One bot as a thing to be seen: where it truly is, whether it is in the world at all, and which of its inputs have shown.
 * The server shows it either to itself or, failing that, to one other bot, its witness. Other threads read only what is final or
 * volatile.
 */
public final class Subject {
    /** The name under which jumps are counted. */
    public static final String JUMPS = "jumps";

    private static final long LONGEST_STILL = 6 * RunClock.SECOND;
    private static final long LONGEST_DEATH = 10 * RunClock.SECOND;

    /** Standing for longer than this, at the end of the hold, is worth waiting to see the end of. */
    private static final long SUSPICIOUSLY_STILL = RunClock.SECOND;

    final String name;
    final View view;
    final Visit visit;
    final PositionHistory truth = new PositionHistory();
    final AtomicReference<@Nullable View> witness = new AtomicReference<>();

    /** The most by which this bot's network delays a message and its answer. */
    final long allowance;

    volatile Object id;
    volatile long leftAt = RunClock.NEVER;

    /** When the server may last have moved the bot to another room, where the same ids are other players. */
    volatile long movedAt = Long.MIN_VALUE;

    /** Whether the bot is missing from its own view, as a dead player may be. */
    volatile boolean hidden;

    /** Up to when the bot's thread has kept up, so that {@link #truth} is complete. */
    volatile long checkedAt;

    /** A bot that sees this one, but that this one does not see. */
    volatile @Nullable Subject unreturnedViewer;

    private final World world;
    private final InputLog inputs;
    private final Motion motion;
    private final TurnTimer turns;
    private @Nullable PositionTimer positions;

    private boolean everShown;
    private boolean turning;
    private boolean stillReported;
    private long walkingSince = RunClock.NEVER;
    private long hiddenSince;
    private long jumpedAt = -1;

    /** How long the bot stood still before it last jumped or went out of sight, since it last walked. */
    private long stillBefore;

    Subject(World world, View view, Visit visit, String name, Object id, long allowance) {
        this.world = world;
        this.view = view;
        this.visit = visit;
        this.name = name;
        this.id = id;
        this.allowance = allowance;
        inputs = visit.inputs();
        motion = new Motion(world.traits.tick());
        turns = new TurnTimer(world, inputs);
    }

    /** Notes that an input has just been sent, and tells whether it can be timed. */
    public boolean sent(Pose pose, long now) {
        walkingSince = pose.vx == 0 && pose.vz == 0 ? RunClock.NEVER : Math.min(walkingSince, now);
        if (world.inputsAreTruth() && walkingSince != RunClock.NEVER) {
            truth.add(pose.x, pose.y, pose.z, now);
        }
        boolean watched = world.needsWitnesses() ? witness.get() != null : !(hidden && everShown);
        return switch (world.timing()) {
            case ACK -> watched;
            case BY_SESSION -> true;
            case POSITION -> {
                if (watched && walkingSince != RunClock.NEVER) {
                    visit.recorder().expect(Measure.POSE_DELAY);
                }
                yield positions().sent(pose) && watched;
            }
            case TURN -> {
                boolean turned = turning;
                turning = false;
                yield turned;
            }
            case NONE -> false;
        };
    }

    /** Tells whether inputs are timed by reversals, which the bot's walk must then make. */
    public boolean isTimedByTurns() {
        return world.timing() == World.Timing.TURN;
    }

    /** Tells whether the bot has been seen going one way, so that a reversal would show. */
    public boolean canReverse() {
        return turns.isReady() && motion.isAtFullSpeed();
    }

    public boolean isReversing() {
        return turns.isPending();
    }

    /** Says that the next input reverses the bot. */
    public void reverse(long now) {
        inputs.timeAs(Measure.TURN_DELAY);
        turning = turns.turned(now);
    }

    /** Returns for how long the bot has walked and been shown in one place. */
    public long stillFor(long now) {
        return stillFor(now, motion.changedAt);
    }

    /** Returns where the bot was last shown. */
    public Vec3 shownAt() {
        return new Vec3((float) motion.x, (float) motion.y, (float) motion.z);
    }

    /** Takes what the server shows of this bot. {@code x} is NaN if it gave no position. */
    void shown(double x, double y, double z, long ack, long at) {
        boolean returned = hidden;
        if (returned) {
            hidden = false;
            restart(at);
        }
        everShown = true;
        if (ack != Sightings.NO_ACK && world.timing() == World.Timing.ACK && inputs.acked(ack, at)) {
            world.sawInput();
        }
        if (Double.isNaN(x)) {
            return;
        }
        boolean first = !motion.isKnown();
        long stoodSince = motion.changedAt;
        Motion.Step step = motion.follow(x, y, z, at, world.ownGrid.step());
        if (step == Motion.Step.STILL && !first) {
            return;
        }
        step = returned ? Motion.Step.RESPAWN : step;
        if (!world.inputsAreTruth()) {
            truth.add(x, y, z, at);
        }
        if (first) {
            return;
        }
        world.sawMovement();
        stillBefore = step == Motion.Step.MOVE ? 0 : stillBefore + stillFor(at, stoodSince);
        if (step != Motion.Step.MOVE) {
            jumpedAt = at;
            visit.recorder().count(JUMPS, 1, at);
            turns.reset();
        }
        if (step == Motion.Step.RESPAWN) {
            inputs.forget();
        }
        if (world.timing() == World.Timing.POSITION) {
            world.ownGrid.add(x, z);
            positions().shown(x, z, at);
        } else if (step == Motion.Step.MOVE && world.timing() == World.Timing.TURN) {
            turns.moved(motion.stepX, motion.stepZ, at);
        }
    }

    boolean hasJumpedAt(long time) {
        return jumpedAt == time;
    }

    /** The bot is missing from its own view. Until it has been in it once, its inputs are still waited for. */
    void hide(long now) {
        if (!hidden && everShown) {
            stillBefore += stillFor(now);
            restart(now);
            hiddenSince = now;
        }
        hidden = true;
    }

    /** Drops what nobody could have seen, when the bot goes out of sight or comes back. */
    void restart(long now) {
        if (world.timing() != World.Timing.BY_SESSION) {
            inputs.forget();
        }
        turns.reset();
        walkingSince = Math.max(walkingSince, now);
    }

    /** Runs twice a second. */
    void check(long now, Findings findings) {
        checkedAt = now;
        turns.check(now);
        long still = stillBefore + stillFor(now);
        if (world.traits.steers()
                && !stillReported
                && now >= visit.recorder().clock().holdFrom()
                && still - visit.recorder().stalls().since(now - still, now) > LONGEST_STILL + allowance) {
            stillReported = true;
            View viewer = witness.get();
            findings.violation(
                    WorldRule.PLAYERS_MOVE.toString(),
                    name + " kept walking and turning for " + Figures.millis(still / 1e6) + ", but "
                            + (viewer == null ? "saw itself" : viewer.name() + " saw it") + " stay at "
                            + world.traits.show(motion.x, motion.y, motion.z));
        }
    }

    /** Tells whether the bot has stood still since before {@code time}, which may yet prove to be a fault. */
    boolean isStillSince(long time, long now) {
        return world.traits.steers() && !stillReported && stillFor(now) > Math.max(SUSPICIOUSLY_STILL, now - time);
    }

    /** Tells whether the bot is missing from its own view, as a dead player may be. */
    public boolean isHidden() {
        return hidden;
    }

    /** Tells whether the bot has been missing from its own view for longer than a respawn takes. */
    public boolean isLongHidden(long now) {
        return hidden && everShown && now - hiddenSince > LONGEST_DEATH;
    }

    /** Tells whether the bot has walked, in a game that shows players themselves, and never been in its own view. */
    boolean wasNeverShown() {
        return !everShown && world.showsSelf().orElse(false) && visit.presence().isMoving();
    }

    private long stillFor(long now, long stoodSince) {
        boolean watched = motion.isKnown() && !hidden && (!world.needsWitnesses() || witness.get() != null);
        return watched && visit.presence().isMoving() ? Math.max(0, now - Math.max(stoodSince, walkingSince)) : 0;
    }

    private PositionTimer positions() {
        if (positions == null) {
            positions = new PositionTimer(world, inputs);
        }
        return positions;
    }
}
