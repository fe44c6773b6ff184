package dev.tickwire.reports;

import dev.tickwire.common.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a larger run this is, as in {@code --shard I/N --start-at TIME}.
 *
 * @param index from 1 to {@code count}
 * @param startAt when all parts were to start, in Unix milliseconds; null if that was left open
 */
public record Shard(int index, int count, @Nullable Long startAt) {
    /** The most parts that a run can have. */
    public static final int MOST = 10_000;

    /** Throws {@link BadInputException} unless there is such a part. */
    public Shard {
        if (index < 1 || index > count || count > MOST) {
            throw new BadInputException("there is no shard " + index + "/" + count
                    + ". In I/N, I runs from 1 to N, and N is at most " + MOST + ".");
        }
    }

    /** Tells whether the run has further parts. */
    public boolean hasOthers() {
        return count > 1;
    }

    @Override
    public String toString() {
        return index + "/" + count;
    }
}
