package dev.tickwire.bots.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tickwire.net.Dialer;
import dev.tickwire.net.HttpClient;
import dev.tickwire.net.NetTransport;
import dev.tickwire.protocol.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoopGroup;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.CookieManager;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UdpAddressSearchTest {
    /** Says two things as soon as it can, and notes what it hears. */
    private static final class Client implements Socket.Listener {
        final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        Socket socket;

        @Override
        public void opened(Socket open) {
            socket = open;
            say("hello");
            say("join");
        }

        void say(String text) {
            ByteBuf bytes = Unpooled.directBuffer().writeBytes(text.getBytes(UTF_8));
            socket.write(bytes);
            bytes.release();
        }

        @Override
        public void read(ByteBuf bytes) {
            heard.add(bytes.toString(UTF_8));
            bytes.release();
        }

        @Override
        public void closed(Throwable cause) {
            heard.add("closed");
        }
    }

    private static Address address(String url) {
        return new Address(Endpoint.parse(url), null, 100, Map.of());
    }

    @ParameterizedTest
    @EnumSource
    void localhostReachesAServerOnEitherAddressAloneAndFollowsItsMove(NetTransport transport) throws Exception {
        assumeTrue(transport.isAvailable(), transport + " does not work on this machine");
        assumeThatCode(() -> new DatagramSocket(0, NetUtil.LOCALHOST6).close()).doesNotThrowAnyException();
        EventLoopGroup group = transport.newGroup(1, "udp-test");
        try {
            Loop loop = NettyTransport.on(group.next(), Dialer.trusting(null));
            int port = 0;
            for (InetAddress only : List.of(NetUtil.LOCALHOST6, NetUtil.LOCALHOST4)) {
                try (var server = new DatagramSocket(port, only)) {
                    port = server.getLocalPort();
                    for (int player = 0; player < 2; player++) {
                        Client client = dial(loop, port);
                        for (String text : List.of("hello", "join")) {
                            echo(server);
                            assertThat(client.heard.poll(30, SECONDS)).isEqualTo(text);
                        }
                    }
                }
                // The first asks only the address that has answered, and the second asks both.
                assertThat(dial(loop, port).heard.poll(30, SECONDS)).isEqualTo("closed");
                assertThat(dial(loop, port).heard.poll(30, SECONDS)).isEqualTo("closed");
            }
        } finally {
            group.shutdownGracefully(0, 5, SECONDS).sync();
        }
    }

    private static Client dial(Loop loop, int port) {
        Client client = new Client();
        loop.execute(() -> loop.dial(address("udp://localhost:" + port), client));
        return client;
    }

    private static void echo(DatagramSocket server) throws IOException {
        var packet = new DatagramPacket(new byte[100], 100);
        server.setSoTimeout(30_000);
        server.receive(packet);
        server.send(packet);
    }

    @Test
    void aSilentAddressIsKeptWhileTheNextIsAskedAndTheFirstToAnswerWins() {
        var loop = new FakeLoop();
        var client = new Client();
        List<InetAddress> addresses = Stream.of("192.0.2.1", "192.0.2.2")
                .map(NetUtil::createInetAddressFromIpAddressString)
                .toList();
        List<InetAddress> answered = new ArrayList<>();
        new UdpAddressSearch(loop, address("udp://game:1"), addresses, answered::add, client).tryNext();
        assertThat(loop.events).containsExactly("192.0.2.1 hello", "192.0.2.1 join");

        loop.events.clear();
        loop.timers.remove(0).run();
        loop.dialled.get(1).read(Unpooled.copiedBuffer("first", UTF_8));
        loop.dialled.get(0).read(Unpooled.copiedBuffer("late", UTF_8));
        client.say("move");

        assertThat(loop.events)
                .containsExactly("192.0.2.2 hello", "192.0.2.2 join", "192.0.2.1 closed", "192.0.2.2 move");
        assertThat(client.heard).containsExactly("first");
        assertThat(answered).containsExactly(addresses.get(1));
    }

    /** Has no network. It notes what is written to each address. */
    private static final class FakeLoop implements Loop {
        final List<String> events = new ArrayList<>();
        final List<Runnable> timers = new ArrayList<>();
        final List<Socket.Listener> dialled = new ArrayList<>();

        @Override
        public void dial(Address address, Socket.Listener listener) {
            dialled.add(listener);
            listener.opened(new Socket() {
                @Override
                public void write(ByteBuf bytes) {
                    events.add(address.url().host() + " " + bytes.toString(UTF_8));
                }

                @Override
                public boolean isWritable() {
                    return true;
                }

                @Override
                public void setReading(boolean reading) {}

                @Override
                public void close() {
                    events.add(address.url().host() + " closed");
                }
            });
        }

        @Override
        public void schedule(Runnable task, long delayNanos) {
            timers.add(task);
        }

        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public long nanoTime() {
            return 0;
        }

        @Override
        public CompletableFuture<HttpClient.Response> http(
                HttpClient.Request request, CookieManager cookies, Duration within) {
            throw new UnsupportedOperationException();
        }
    }
}
