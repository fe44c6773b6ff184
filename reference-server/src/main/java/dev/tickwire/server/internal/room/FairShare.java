package dev.tickwire.server.internal.room;

import dev.tickwire.server.internal.core.Refusal;

/** Keeps one address from filling the output queues of a room's members (FLOOD-4). */
public final class FairShare {
    /** Its emits use up only one, so a member that reads slowly cannot stop the host from running the room. */
    private static final int HOST_SHARES = 3;

    private FairShare() {}

    /** Whether the sender's {@code emit} may go to this member. */
    static boolean reaches(Player sender, Player reader) {
        return sender == reader || reader.outbox.takesMoreFrom(sender.account(), 1);
    }

    /** Whether the sender may cause something that every member must be told. */
    public static boolean reachesAll(Player sender) {
        return reachesAll(sender.account(), sender.id() == sender.room().hostId() ? HOST_SHARES : 1, sender.room());
    }

    private static boolean reachesAll(long account, int shares, Room room) {
        return room.players().stream().allMatch(reader -> reader.outbox.takesMoreFrom(account, shares));
    }

    static void requireReachesAll(Player sender) {
        if (!reachesAll(sender)) {
            throw busy();
        }
    }

    static void requireReachesAll(Peer joiner, Room room) {
        if (!reachesAll(joiner.origin().account(), 1, room)) {
            throw busy();
        }
    }

    static Refusal busy() {
        return new Refusal("busy", "A member has not yet read what your address sent it; send less, or later.");
    }
}
