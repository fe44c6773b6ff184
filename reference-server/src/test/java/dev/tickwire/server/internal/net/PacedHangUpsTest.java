package dev.tickwire.server.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On real sockets, since the class leans on how Netty and the kernel report a hang-up. The test turns the loop. */
@EnabledIf("io.netty.channel.epoll.Epoll#isAvailable")
@Timeout(60)
class PacedHangUpsTest {
    private static final int ESTABLISHED = 1;

    private final List<EpollSocketChannel> accepted = new ArrayList<>();
    private ManualIoEventLoop loop;
    private Channel listener;
    private int inputs;

    @ChannelHandler.Sharable
    private final class Recorder extends SimpleChannelInboundHandler<Object> {
        @Override
        public void channelActive(ChannelHandlerContext context) {
            accepted.add((EpollSocketChannel) context.channel());
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object input) {
            inputs++;
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable reset) {
            context.close();
        }
    }

    @BeforeEach
    void listen() {
        loop = new ManualIoEventLoop(
                Thread.currentThread(),
                owner -> new PacedHangUps(EpollIoHandler.newFactory().newHandler(owner)));
        listener = new ServerBootstrap()
                .group(loop)
                .channel(EpollServerSocketChannel.class)
                .childHandler(new Recorder())
                .bind(InetAddress.getLoopbackAddress(), 0)
                .channel();
        while (!listener.isActive()) {
            loop.runNow();
        }
    }

    @AfterEach
    void stop() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        while (!loop.isTerminated()) {
            loop.runNow();
        }
        assertThat(listener.isOpen()).isFalse();
    }

    @ParameterizedTest(name = "reset: {0}")
    @ValueSource(booleans = {false, true})
    void anInputPassesTheHangUpsBeforeIt(boolean reset) throws IOException {
        try (Socket player = connect()) {
            hangUp(3 * PacedHangUps.PER_POLL, reset);
            long unfed = accepted.get(0).tcpInfo().rcvMss(); // Changes when a large segment has arrived.
            player.getOutputStream().write(new byte[1000]);
            await().until(() -> accepted.get(0).tcpInfo().rcvMss() != unfed);

            assertThat(endedByOnePoll()).isEqualTo(PacedHangUps.PER_POLL);
            assertThat(inputs).isOne();
            assertThat(List.of(endedByOnePoll(), endedByOnePoll(), endedByOnePoll()))
                    .containsExactly((long) PacedHangUps.PER_POLL, (long) PacedHangUps.PER_POLL, 0L);
        }
    }

    @Test
    void aLongBacklogGetsLargerShares() throws IOException {
        int larger = PacedHangUps.PER_POLL + 4;
        hangUp(PacedHangUps.PER_POLL + larger * PacedHangUps.PARTS, false);

        assertThat(endedByOnePoll()).isEqualTo(PacedHangUps.PER_POLL);
        assertThat(endedByOnePoll()).isEqualTo(larger);
    }

    private Socket connect() throws IOException {
        int before = accepted.size();
        Socket client = new Socket();
        client.connect(listener.localAddress());
        while (accepted.size() == before) {
            loop.runNow();
        }
        return client;
    }

    /** Returns when the kernel knows of every hang-up, and the loop of none. */
    private void hangUp(int count, boolean reset) throws IOException {
        int first = accepted.size();
        List<Socket> clients = new ArrayList<>();
        while (clients.size() < count) {
            clients.add(connect());
        }
        for (Socket client : clients) {
            client.setSoLinger(reset, 0);
            client.close();
        }
        await().until(() ->
                accepted.stream().skip(first).allMatch(each -> each.tcpInfo().state() != ESTABLISHED));
    }

    private long endedByOnePoll() {
        long before = accepted.stream().filter(Channel::isOpen).count();
        loop.runNow();
        return before - accepted.stream().filter(Channel::isOpen).count();
    }
}
