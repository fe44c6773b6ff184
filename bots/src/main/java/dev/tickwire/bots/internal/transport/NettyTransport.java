package dev.tickwire.bots.internal.transport;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.net.Dialer;
import dev.tickwire.net.DirectReads;
import dev.tickwire.net.HttpClient;
import dev.tickwire.net.NetTransport;
import dev.tickwire.protocol.Endpoint;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.CookieManager;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The system's clock, Netty's event loops and real sockets. */
public final class NettyTransport implements Transport {
    private final Dialer dialer;
    private final List<EventLoopGroup> groups = new CopyOnWriteArrayList<>();

    private NettyTransport(Dialer dialer) {
        this.dialer = dialer;
    }

    /** Returns one with the plan's certificates and headers. */
    public static Transport of(LoadPlan plan) {
        return new NettyTransport(Dialer.trusting(plan.caFile().orElse(null)).withHeaders(plan.headers()));
    }

    /** Returns a loop for a thread that the caller owns. */
    static Loop on(EventLoop loop, Dialer dialer) {
        return new NettyTransport(dialer).new NettyLoop(loop, null);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Loop newLoop() {
        AtomicReference<DirectReads> reads = new AtomicReference<>();
        EventLoopGroup group =
                new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("tickwire-bots", true), thread -> {
                    var sockets =
                            new DirectReads(NetTransport.best().ioHandlers().newHandler(thread));
                    reads.set(sockets);
                    return new PacedPolls(sockets, System::nanoTime, LockSupport::parkNanos);
                });
        groups.add(group);
        return new NettyLoop(group.next(), reads.get());
    }

    @Override
    public CompletableFuture<Void> inBackground(Runnable task) {
        return CompletableFuture.runAsync(
                task,
                body -> new DefaultThreadFactory("tickwire-monitor", true)
                        .newThread(body)
                        .start());
    }

    @Override
    public boolean await(CompletableFuture<?> future, long nanos) {
        try {
            future.get(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException expected) {
            // The caller asks only whether it is done.
        }
        return future.isDone();
    }

    @Override
    public void close() {
        groups.forEach(group -> group.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly());
        groups.clear();
    }

    private final class NettyLoop implements Loop {
        private final EventLoop loop;

        private final @Nullable DirectReads reads;

        NettyLoop(EventLoop loop, @Nullable DirectReads reads) {
            this.reads = reads;
            this.loop = loop;
        }

        @Override
        public long nanoTime() {
            return System.nanoTime();
        }

        @Override
        public void execute(Runnable task) {
            loop.execute(task);
        }

        @Override
        public void schedule(Runnable task, long delayNanos) {
            loop.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
        }

        @Override
        public CompletableFuture<HttpClient.Response> http(
                HttpClient.Request request, CookieManager cookies, Duration within) {
            CompletableFuture<HttpClient.Response> answer = new CompletableFuture<>();
            var sent = new HttpClient(dialer.withTimeout(within)).send(loop, request, cookies);
            sent.addListener(done -> {
                if (sent.isSuccess()) {
                    answer.complete(sent.getNow());
                } else {
                    answer.completeExceptionally(sent.cause());
                }
            });
            return answer;
        }

        @Override
        public void dial(Address address, Socket.Listener listener) {
            Endpoint url = address.url();
            if (!url.udp() || dialer.knowsAddressOf(url)) {
                open(address, listener);
                return;
            }
            dialer.addressesOf(url)
                    .whenCompleteAsync(
                            (addresses, unknownName) -> {
                                if (addresses == null || addresses.size() == 1) {
                                    open(address, listener);
                                } else {
                                    new UdpAddressSearch(
                                                    this,
                                                    address,
                                                    addresses,
                                                    found -> dialer.reached(url, found),
                                                    listener)
                                            .tryNext();
                                }
                            },
                            loop);
        }

        private void open(Address address, Socket.Listener listener) {
            dialer.dial(
                            loop,
                            address.url(),
                            address.headers(),
                            address.subprotocol(),
                            new ChannelSocket(listener, reads))
                    .addListener(dial -> {
                        if (!dial.isSuccess()) {
                            listener.closed(dial.cause());
                        }
                    });
        }
    }
}
