package dev.tickwire.server.internal.core;

import dev.tickwire.common.Prefetchable;
import dev.tickwire.protocol.Wire;
import dev.tickwire.server.internal.admission.Origin;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One connection's output (FLOOD-4). Frames wait here as arrays that a whole room shares, and go to
 * the link many at a time.
 */
public final class Outbox implements Prefetchable {
    /** Told what becomes of the output. */
    public interface Owner {
        /** The queue is too long, or the longest of too many. Called at the end of a round. */
        void overflowed();

        /** All that had to wait has now been sent. */
        void caughtUp();

        /** See {@link Origin#account()}. */
        long account();
    }

    /** Also bounds what a stalled link holds outside the queue. */
    private static final int BATCH_BYTES = 32 * 1024;

    /** A backlog of this size marks a slow reader; less may be just a write in progress. */
    private static final int SLOW_BYTES = 16 * 1024;

    /** The heap that a queued frame takes beyond its bytes. */
    private static final int FRAME_OVERHEAD = 32;

    /** A reader that takes nothing for this long may no longer hold up those who send to it. */
    private static final long MAX_STALL_MS = 30_000;

    private final Link link;
    private final Owner owner;
    private final long maxBytes;
    private ArrayDeque<byte[]> frames = new ArrayDeque<>(4);
    private Worker worker;
    private Wire wire = Wire.TCP;
    private int sentOfFirst;
    private long frameBytes;
    private boolean listed;
    private boolean stalled;
    private boolean stuck;
    private boolean sealed;
    private boolean abandoned;

    private long everQueued;
    private long lastProgressAt;

    /** Null unless the reader is behind. */
    private @Nullable SenderCharges charges;

    final Budget.Share share;

    /** Creates an outbox that overflows past {@code maxBytes}, unless that is 0. */
    public Outbox(Link link, Worker worker, long maxBytes, Owner owner) {
        this.link = link;
        this.worker = worker;
        this.maxBytes = maxBytes;
        this.owner = owner;
        this.share = new Budget.Share(owner::account, this::overflow);
    }

    public Wire wire() {
        return wire;
    }

    public void wire(Wire wire) {
        this.wire = wire;
    }

    public long queuedBytes() {
        return frameBytes + link.unsent();
    }

    /** Whether the reader is so slow that what may be skipped should be. */
    public boolean backedUp() {
        return stalled && queuedBytes() >= SLOW_BYTES;
    }

    /** Sends a message at the end of the round. */
    public void send(Outgoing message) {
        send(message.frame(wire));
    }

    public void send(byte[] frame) {
        hold(frame);
        flushAtEndOfRound();
    }

    /** Queues a frame for a flush that the caller knows is coming (WIRE-7). */
    public void hold(byte[] frame) {
        if (!sealed) {
            worker.counters().add(Counter.SENT_MESSAGES, 1);
            append(frame);
        }
    }

    /** Sends bytes that are no message: HTTP, or a WebSocket control frame. */
    public void sendTransportBytes(byte[] bytes) {
        if (!sealed) {
            append(bytes);
            flushAtEndOfRound();
        }
    }

    /** Takes nothing more, and ends the link's output after the rest: a {@code disconnect} is last (WIRE-6). */
    public void seal() {
        sealed = true;
        flushAtEndOfRound();
    }

    private void append(byte[] bytes) {
        frames.add(bytes);
        frameBytes += bytes.length;
        everQueued += bytes.length;
        if (stalled) {
            flushAtEndOfRound();
        } else if (frameBytes >= BATCH_BYTES) {
            flush();
        }
        if (stalled) {
            chargeSender(bytes.length + FRAME_OVERHEAD);
        }
    }

    private void chargeSender(int bytes) {
        Outbox sender = worker.sender();
        if (sender != null && sender != this && sender.owner.account() != Origin.NO_ACCOUNT) {
            if (charges == null) {
                charges = new SenderCharges(maxBytes, worker.senders());
            }
            charges.add(sender.owner.account(), bytes, everQueued);
        }
    }

    /** Whether this address is within this many shares of the queue (FLOOD-4). */
    public boolean takesMoreFrom(long account, int shares) {
        if (charges == null || charges.allowsMoreFrom(account, shares)) {
            return true;
        }
        stuck = worker.now() - lastProgressAt >= MAX_STALL_MS;
        flushAtEndOfRound();
        return false;
    }

    private void releaseCharges() {
        if (charges != null) {
            charges.releaseUpTo(everQueued - frameBytes);
            charges = frameBytes == 0 ? null : charges;
        }
    }

    /** Sends a frame at once, in one write with whatever is held. The buffer is neither kept nor changed. */
    public void sendNow(ByteBuf frame) {
        if (stalled || sealed) {
            send(ByteBufUtil.getBytes(frame));
            return;
        }
        worker.counters().add(Counter.SENT_MESSAGES, 1);
        write(frameBytes == 0 ? frame : takeBatch().writeBytes(frame, frame.readerIndex(), frame.readableBytes()));
    }

    /** Writes as much as the link takes. */
    public void flush() {
        while (!stalled && frameBytes > 0) {
            write(takeBatch());
        }
    }

    /** The link has sent all that it was given. */
    public void drained() {
        stalled = false;
        flush();
        releaseCharges();
        flushAtEndOfRound();
        if (!stalled) {
            frames = new ArrayDeque<>(4); // A deque never shrinks.
            owner.caughtUp();
        }
    }

    /** The link is gone, and so is all that waited for it. */
    public void discard() {
        sentOfFirst = 0;
        abandon();
    }

    /** Forgets every frame that has not begun to go out, and stops counting what is left. */
    private void abandon() {
        byte[] begun = sentOfFirst > 0 ? frames.peek() : null;
        frames = new ArrayDeque<>(4);
        frameBytes = 0;
        releaseCharges();
        if (begun != null) {
            frames.add(begun);
            frameBytes = (long) begun.length - sentOfFirst;
        }
        abandoned = true;
        worker.countBacklog(this, 0);
    }

    /** Stops being counted by this worker, before a move to {@code target}. */
    public void moveTo(Worker target) {
        worker.remove(this);
        listed = false;
        worker = target;
    }

    public void flushAtEndOfRound() {
        if (!listed) {
            listed = true;
            worker.flushAtEndOfRound(this);
        }
    }

    void endRound() {
        flush();
        listed = false;
        if (sealed && !stalled) {
            link.endOutput();
        }
        if (!abandoned) {
            worker.countBacklog(this, stalled ? queuedBytes() + (long) FRAME_OVERHEAD * frames.size() : 0);
            if (stuck || (maxBytes > 0 && queuedBytes() > maxBytes)) {
                overflow();
            }
        }
    }

    private void overflow() {
        abandon();
        owner.overflowed();
    }

    private ByteBuf takeBatch() {
        ByteBuf batch = worker.scratch().batch();
        while (frameBytes > 0 && batch.readableBytes() < BATCH_BYTES) {
            byte[] first = frames.getFirst();
            int length = Math.min(first.length - sentOfFirst, BATCH_BYTES - batch.readableBytes());
            batch.writeBytes(first, sentOfFirst, length);
            frameBytes -= length;
            sentOfFirst += length;
            if (sentOfFirst == first.length) {
                frames.removeFirst();
                sentOfFirst = 0;
            }
        }
        return batch;
    }

    private void write(ByteBuf bytes) {
        worker.counters().add(Counter.WRITES, 1);
        worker.counters().add(Counter.SENT_BYTES, bytes.readableBytes());
        link.write(bytes);
        if (link.unsent() > 0) {
            stalled = true;
            lastProgressAt = worker.now();
            flushAtEndOfRound();
        }
    }

    @Override
    public long prefetch() {
        return frameBytes + link.prefetchOutput();
    }
}
