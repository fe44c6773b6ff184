package dev.tickwire.bots.internal.world;

import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.protocol.Vec3;

/**
 * Where one bot has truly been lately. Its own thread writes it, and any thread may read it without a lock: readers stay
 * well clear of the oldest entries, which are the next to be overwritten.
 */
final class PositionHistory {
    private static final int CAPACITY = 1024;
    private static final int READABLE = CAPACITY - 128;

    /** A path is only sampled, so it may have passed a point by this share of a segment's length. */
    private static final double CURVATURE = 0.3;

    /** An entry is a time, x with y, and z. They lie side by side, so that adding one misses the cache once. */
    private static final int WIDTH = 3;

    private final long[] entries = new long[WIDTH * CAPACITY];
    private volatile long count;

    // The newest entry again, where each viewer finds it without a second cache miss. These may be newer than the count
    // says.
    private float newestX;
    private float newestY;
    private float newestZ;
    private volatile long changedAt = -RunClock.NEVER;

    void add(double x, double y, double z, long at) {
        long next = count;
        entries[slot(next)] = at;
        entries[slot(next) + 1] = bits(x) << Integer.SIZE | bits(y);
        entries[slot(next) + 2] = bits(z);
        newestX = (float) x;
        newestY = (float) y;
        newestZ = (float) z;
        changedAt = at;
        count = next + 1;
    }

    boolean isEmpty() {
        return count == 0;
    }

    long changedAt() {
        return changedAt;
    }

    /** Returns the position at a time, or the oldest that is known. */
    Vec3 at(long time) {
        long entry = count - 1;
        for (long oldest = Math.max(0, entry - READABLE); entry > oldest && entries[slot(entry)] > time; ) {
            entry--;
        }
        return new Vec3(x(entry), y(entry), z(entry));
    }

    /**
     * Returns when the bot was last at a place, if it was there at any time from {@code since}: {@link RunClock#NEVER} if it
     * still is, and -1 if it was not.
     *
     * @param grid allows for the rounding of the place
     * @param behindWalls whether this history may lie beyond walls, and in the air, where the server does not let a player be
     */
    long leftAt(double x, double y, double z, long since, Grid grid, boolean behindWalls) {
        double slack = 1.5 * grid.step() + 1e-3 + 4 * Math.ulp((float) (Math.abs(x) + Math.abs(z)));
        long newest = count - 1;
        double laterX = 0;
        double laterY = 0;
        double laterZ = 0;
        for (long entry = newest; entry >= Math.max(0, newest - READABLE); entry--) {
            double dx = (behindWalls ? grid.clampX(x(entry)) : x(entry)) - x;
            double dy = behindWalls ? 0 : y(entry) - y;
            double dz = (behindWalls ? grid.clampZ(z(entry)) : z(entry)) - z;
            if (entry == newest
                    ? length(dx, dy, dz) <= slack
                    : passesOrigin(dx, dy, dz, laterX - dx, laterY - dy, laterZ - dz, slack)) {
                return entry == newest ? RunClock.NEVER : entries[slot(entry + 1)];
            }
            if (entries[slot(entry)] < since) {
                break;
            }
            laterX = dx;
            laterY = dy;
            laterZ = dz;
        }
        return -1;
    }

    /** Tells whether the bot is at just these coordinates. Most servers show everybody the same numbers. */
    boolean isExactlyAt(double x, double y, double z) {
        return !isEmpty() && newestX == (float) x && newestY == (float) y && newestZ == (float) z;
    }

    static double length(double x, double y, double z) {
        return Math.sqrt(x * x + y * y + z * z);
    }

    private static boolean passesOrigin(
            double x, double y, double z, double byX, double byY, double byZ, double slack) {
        double span = length(byX, byY, byZ);
        double along = span == 0 ? 0 : Math.max(0, Math.min(1, -(x * byX + y * byY + z * byZ) / (span * span)));
        return length(x + along * byX, y + along * byY, z + along * byZ)
                <= slack + CURVATURE * span * Math.min(1, 4 * along * (1 - along));
    }

    private float x(long entry) {
        return Float.intBitsToFloat((int) (entries[slot(entry) + 1] >>> Integer.SIZE));
    }

    private float y(long entry) {
        return Float.intBitsToFloat((int) entries[slot(entry) + 1]);
    }

    private float z(long entry) {
        return Float.intBitsToFloat((int) entries[slot(entry) + 2]);
    }

    private static long bits(double coordinate) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits((float) coordinate));
    }

    private static int slot(long entry) {
        return WIDTH * (int) (entry & (CAPACITY - 1));
    }
}
