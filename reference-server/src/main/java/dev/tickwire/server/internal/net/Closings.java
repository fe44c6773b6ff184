package dev.tickwire.server.internal.net;

import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * The sockets of one loop that both sides are done with. Closing one costs several reads' worth, so when thousands of
 * clients go at once, theirs are spread over many rounds and the players who stay keep their ticks.
 */
final class Closings {
    static final int PER_ROUND = 32;

    /** A round also takes this part of a long queue, so that descriptors cannot pile up behind slow rounds. */
    private static final int PARTS = 16;

    private final Queue<Channel> waiting = new ArrayDeque<>();

    void add(Channel channel) {
        waiting.add(channel);
    }

    /** Closes this round's share, and tells whether any are left. */
    boolean closeSome() {
        int share = Math.max(PER_ROUND, waiting.size() / PARTS);
        for (; share > 0 && !waiting.isEmpty(); share--) {
            waiting.remove().close();
        }
        return !waiting.isEmpty();
    }
}
