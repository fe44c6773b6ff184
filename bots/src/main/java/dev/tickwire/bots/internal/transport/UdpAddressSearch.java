package dev.tickwire.bots.internal.transport;

import dev.tickwire.protocol.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A UDP socket to the first of a name's addresses that answers. UDP has no handshake to find that with, so what the client
 * has sent is sent again to the next address when one refuses it or stays silent. For its loop's thread.
 */
final class UdpAddressSearch implements Socket {
    /** Longer than for TCP, since a slow server that hears a client at two addresses sees two players. */
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** After this many, the game is taken for one that does not answer. */
    private static final int MOST_UNANSWERED = 256;

    private final Loop loop;
    private final Address address;
    private final Deque<InetAddress> untried;
    private final Consumer<InetAddress> answered;
    private final Socket.Listener listener;
    private final List<Attempt> attempts = new ArrayList<>();
    private final List<byte[]> unanswered = new ArrayList<>();
    private @Nullable Throwable failure;
    private boolean searching = true;
    private boolean opened;
    private boolean reading = true;

    UdpAddressSearch(
            Loop loop,
            Address address,
            List<InetAddress> addresses,
            Consumer<InetAddress> answered,
            Socket.Listener listener) {
        this.loop = loop;
        this.address = address;
        this.untried = new ArrayDeque<>(addresses);
        this.answered = answered;
        this.listener = listener;
    }

    void tryNext() {
        Attempt attempt = new Attempt(untried.remove());
        attempts.add(attempt);
        Endpoint url =
                address.url().at(attempt.remote.getHostAddress(), address.url().port());
        loop.dial(new Address(url, address.framing(), address.mostBytes(), address.headers()), attempt);
    }

    @Override
    public void write(ByteBuf bytes) {
        if (searching && unanswered.size() == MOST_UNANSWERED && !attempts.isEmpty()) {
            keepOnly(attempts.get(0));
        }
        if (searching) {
            unanswered.add(ByteBufUtil.getBytes(bytes));
            List.copyOf(attempts).forEach(Attempt::sendUnanswered);
        } else if (!attempts.isEmpty() && attempts.get(0).socket != null) {
            attempts.get(0).socket.write(bytes);
        }
    }

    @Override
    public boolean isWritable() {
        return attempts.stream().allMatch(attempt -> attempt.socket == null || attempt.socket.isWritable());
    }

    @Override
    public void setReading(boolean reading) {
        this.reading = reading;
        attempts.stream()
                .map(attempt -> attempt.socket)
                .filter(Objects::nonNull)
                .forEach(socket -> socket.setReading(reading));
    }

    @Override
    public void close() {
        keepOnly(null);
    }

    private void keepOnly(@Nullable Attempt winner) {
        searching = false;
        untried.clear();
        unanswered.clear();
        List.copyOf(attempts).stream().filter(attempt -> attempt != winner).forEach(Attempt::end);
    }

    private final class Attempt implements Socket.Listener {
        final InetAddress remote;

        @Nullable
        Socket socket;

        private int sent;

        Attempt(InetAddress remote) {
            this.remote = remote;
        }

        @Override
        public void opened(Socket open) {
            socket = open;
            if (!attempts.contains(this)) {
                open.close();
            } else if (opened) {
                open.setReading(reading);
                sendUnanswered();
            } else {
                opened = true;
                listener.opened(UdpAddressSearch.this);
            }
        }

        void sendUnanswered() {
            while (socket != null && sent < unanswered.size()) {
                // This machine always reports a refusal, so its silence means a slow server.
                if (sent == 0 && !remote.isLoopbackAddress()) {
                    loop.schedule(this::stayedSilent, SILENCE_NANOS);
                }
                socket.write(Unpooled.wrappedBuffer(unanswered.get(sent++)));
            }
        }

        private void stayedSilent() {
            if (attempts.contains(this) && !untried.isEmpty()) {
                tryNext();
            }
        }

        @Override
        public void read(ByteBuf bytes) {
            if (!attempts.contains(this)) {
                bytes.release();
                return;
            }
            if (searching) {
                keepOnly(this);
                answered.accept(remote);
            }
            listener.read(bytes);
        }

        /** The first failure is the one to report. A later one may say only that this machine has no IPv6. */
        @Override
        public void closed(@Nullable Throwable cause) {
            if (!attempts.contains(this)) {
                return;
            }
            end();
            failure = searching && failure != null ? failure : cause;
            if (!untried.isEmpty()) {
                tryNext();
            } else if (attempts.isEmpty()) {
                listener.closed(failure);
            }
        }

        void end() {
            attempts.remove(this);
            if (socket != null) {
                socket.close();
            }
        }
    }
}
