package dev.tickwire.server.internal.admission;

import java.util.HashMap;
import java.util.Map;

/**
 * A limited resource with a fair share for each address. An address may take more only while what it holds is at most
 * a fixed part of what is still free, so it can never take the last of it. Any thread may call it.
 *
 * <p>Addresses are given as {@link Origin#account()}.
 */
public final class Quota {
    private final long total;
    private final int parts;
    private final Map<Long, Long> held = new HashMap<>();
    private long used;

    /** An address may hold one of so many {@code parts} of what is free. */
    public Quota(long total, int parts) {
        this.total = total;
        this.parts = parts;
    }

    /** Whether the account is within its share, and there is this much left. */
    public synchronized boolean allows(long account, long amount) {
        long free = total - used - amount;
        return free >= 0 && (account == Origin.NO_ACCOUNT || held(account) * parts <= free);
    }

    /** Whether the account holds at most this many times its share. */
    public synchronized boolean isWithinShares(long account, int shares) {
        return held(account) * parts / shares <= total - used;
    }

    /** Adds to what an account holds, or with a negative amount gives some back. */
    public synchronized void charge(long account, long amount) {
        used += amount;
        if (held.merge(account, amount, Long::sum) == 0) {
            held.remove(account);
        }
    }

    public synchronized long held(long account) {
        return held.getOrDefault(account, 0L);
    }
}
