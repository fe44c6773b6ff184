package dev.tickwire.net;

import dev.tickwire.common.BadInputException;
import dev.tickwire.net.DialException.Step;
import dev.tickwire.protocol.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.security.cert.CertificateException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One dial, from looking the host up until the caller's handler takes over. Belongs to its event loop. */
final class Dial {
    private final Dialer dialer;
    private final EventLoop loop;
    private final Endpoint endpoint;
    private final Map<String, String> headers;
    private final Connector.Sockets sockets;
    private final ChannelHandler successor;
    private final Promise<Channel> result;
    private Step step = Step.CONNECT;
    private WebSocketHandshake.@Nullable Client upgrade;

    Dial(
            Dialer dialer,
            EventLoop loop,
            Endpoint endpoint,
            Map<String, String> headers,
            Connector.Sockets sockets,
            ChannelHandler successor) {
        this.dialer = dialer;
        this.loop = loop;
        this.endpoint = endpoint;
        this.headers = headers;
        this.sockets = sockets;
        this.successor = successor;
        this.result = loop.newPromise();
    }

    Future<Channel> start() {
        try {
            upgrade = endpoint.webSocket()
                    ? new WebSocketHandshake.Client(endpoint.path(), Headers.of(endpoint, headers))
                    : null;
        } catch (BadInputException wrongHeader) {
            return result.setFailure(DialException.failed(endpoint, Step.UPGRADE, wrongHeader));
        }
        Future<?> deadline = loop.schedule(
                () -> result.tryFailure(DialException.timedOut(endpoint, step, dialer.timeout)),
                dialer.timeout.toNanos(),
                TimeUnit.NANOSECONDS);
        result.addListener(done -> deadline.cancel(false));
        connect(dialer.tls.needsJdk(endpoint));
        return result;
    }

    private void connect(boolean jdkTls) {
        step = Step.CONNECT;
        CompletableFuture<?> tlsReady =
                endpoint.secure() ? dialer.tls.context(jdkTls) : CompletableFuture.completedFuture(null);
        dialer.resolver
                .resolve(endpoint)
                .thenCombine(tlsReady, (addresses, unused) -> addresses)
                .whenCompleteAsync(
                        (addresses, failure) -> {
                            if (failure != null) {
                                fail(failure);
                            } else if (!result.isDone()) {
                                Connector connector = new Connector(
                                        loop,
                                        sockets,
                                        endpoint.port(),
                                        channel -> connected(channel, jdkTls),
                                        this::fail);
                                result.addListener(done -> connector.cancel());
                                connector.connect(addresses);
                            }
                        },
                        loop);
    }

    private void connected(Channel channel, boolean jdkTls) {
        result.addListener(done -> {
            if (!done.isSuccess()) {
                channel.close();
            }
        });
        if (endpoint.udp()) {
            channel.pipeline().addLast(new Datagrams(() -> dialer.resolver.forget(endpoint)));
        } else if (channel.remoteAddress() instanceof InetSocketAddress remote) {
            dialer.resolver.reached(endpoint, remote.getAddress());
        }
        channel.pipeline().addLast(new Opening(jdkTls));
    }

    private void fail(Throwable cause) {
        result.tryFailure(DialException.failed(endpoint, step, cause));
    }

    /** Takes a connected channel through TLS and the upgrade, then gives its place in the pipeline to the successor. */
    private final class Opening extends ChannelInboundHandlerAdapter {
        private final boolean jdkTls;
        private boolean abandoned;

        Opening(boolean jdkTls) {
            this.jdkTls = jdkTls;
        }

        @Override
        public void channelActive(ChannelHandlerContext ctx) {
            if (endpoint.secure()) {
                step = Step.TLS;
                ctx.pipeline()
                        .addFirst(
                                ClientTls.newHandler(dialer.tls.context(jdkTls).join(), endpoint, ctx.alloc()));
            } else {
                streamOpened(ctx);
            }
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext ctx, Object event)
                throws CertificateException, SSLException {
            if (event instanceof SslHandshakeCompletionEvent handshake && step == Step.TLS) {
                if (handshake.isSuccess()) {
                    dialer.tls.accept(
                            endpoint,
                            jdkTls,
                            ctx.pipeline().get(SslHandler.class).engine().getSession());
                    streamOpened(ctx);
                } else {
                    exceptionCaught(ctx, handshake.cause());
                }
            }
        }

        @Override
        public void channelRead(ChannelHandlerContext ctx, Object message) throws HandshakeException {
            ByteBuf in = (ByteBuf) message;
            try {
                if (upgrade != null && !result.isDone() && upgrade.read(in) && handOver(ctx) && in.isReadable()) {
                    ctx.fireChannelRead(in.retain());
                }
            } finally {
                in.release();
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext ctx) {
            exceptionCaught(ctx, new ClosedChannelException());
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
            if (abandoned) {
                return;
            }
            abandoned = true;
            if (step == Step.TLS && !jdkTls && dialer.tls.mayNeedJdk(endpoint, cause)) {
                ctx.close();
                connect(true);
            } else {
                fail(cause);
            }
        }

        private void streamOpened(ChannelHandlerContext ctx) {
            if (upgrade == null) {
                handOver(ctx);
            } else {
                step = Step.UPGRADE;
                ctx.writeAndFlush(Unpooled.wrappedBuffer(upgrade.request()), ctx.voidPromise());
            }
        }

        private boolean handOver(ChannelHandlerContext ctx) {
            if (!result.setUncancellable() || result.isDone()) {
                ctx.close();
                return false;
            }
            ctx.pipeline().replace(this, null, successor);
            ctx.fireChannelActive();
            result.trySuccess(ctx.channel());
            return true;
        }
    }
}
