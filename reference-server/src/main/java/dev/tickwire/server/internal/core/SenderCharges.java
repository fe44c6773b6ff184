package dev.tickwire.server.internal.core;

import dev.tickwire.server.internal.admission.Quota;
import java.util.ArrayDeque;

/** The bytes in one queue that other clients caused, charged to their addresses until they are sent (FLOOD-4). */
final class SenderCharges {
    /** {@code end} is how many bytes had ever been queued once these were. */
    private record Charge(long account, long bytes, long end) {}

    private final ArrayDeque<Charge> charges = new ArrayDeque<>();
    private final Quota thisQueue;
    private final Quota allQueues;

    /** An address may fill as much of a queue as stays free, so one alone fills half. */
    SenderCharges(long maxQueuedBytes, Quota allQueues) {
        this.thisQueue = new Quota(maxQueuedBytes == 0 ? Long.MAX_VALUE : maxQueuedBytes, 1);
        this.allQueues = allQueues;
    }

    boolean allowsMoreFrom(long account, int shares) {
        return thisQueue.held(account) == 0
                || (thisQueue.isWithinShares(account, shares) && allQueues.isWithinShares(account, shares));
    }

    void add(long account, long bytes, long end) {
        charges.add(new Charge(account, bytes, end));
        charge(account, bytes);
    }

    void releaseUpTo(long sent) {
        while (!charges.isEmpty() && charges.getFirst().end() <= sent) {
            Charge oldest = charges.removeFirst();
            charge(oldest.account(), -oldest.bytes());
        }
    }

    private void charge(long account, long bytes) {
        thisQueue.charge(account, bytes);
        allQueues.charge(account, bytes);
    }
}
