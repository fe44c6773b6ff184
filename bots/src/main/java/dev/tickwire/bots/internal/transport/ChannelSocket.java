package dev.tickwire.bots.internal.transport;

import dev.tickwire.net.DirectReads;
import dev.tickwire.net.DirectSocket;
import dev.tickwire.net.DirectTls;
import dev.tickwire.net.LentBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.DatagramChannel;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A Netty channel as a {@link Socket}. */
@SuppressWarnings("NullAway.Init") // Nobody gets the socket before it is active.
final class ChannelSocket extends ChannelInboundHandlerAdapter implements Socket, DirectReads.Reader {
    /** The snapshot of a room of a thousand fits, and so is decoded where it lies. */
    private static final FastThreadLocal<LentBuffer> READING = LentBuffer.perThread(64 * 1024);

    /** On UDP a write may be what learns of a refusal. The listener hears of it once that write has returned. */
    private static final ChannelFutureListener REPORT_FAILURE = write -> {
        if (!write.isSuccess()) {
            write.channel().eventLoop().execute(() -> write.channel().pipeline().fireExceptionCaught(write.cause()));
        }
    };

    private final Socket.Listener listener;
    private final @Nullable DirectReads reads;
    private Channel channel;
    private DirectSocket direct;
    private @Nullable DirectTls tls;
    private @Nullable ChannelFuture queuedWrite;

    private ChannelFutureListener afterWrite = ChannelFutureListener.CLOSE_ON_FAILURE;
    private boolean reading = true;

    ChannelSocket(Socket.Listener listener, @Nullable DirectReads reads) {
        this.reads = reads;
        this.listener = listener;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        channel = context.channel();
        direct = new DirectSocket(channel);
        tls = channel.pipeline().get(DirectTls.class);
        if (channel instanceof DatagramChannel) {
            afterWrite = REPORT_FAILURE;
        } else {
            // Not for UDP, where a datagram may be larger than the thread's buffer.
            channel.config().setRecvByteBufAllocator(LentBuffer.forReading(READING::get));
            if (reads != null) {
                reads.take(channel, this);
            }
        }
        listener.opened(this);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        listener.read((ByteBuf) bytes);
    }

    @Override
    public boolean readNow() {
        if (!reading || !direct.isOpen()) {
            return false;
        }
        ByteBuf bytes = READING.get().lend(ByteBufAllocator.DEFAULT);
        try {
            boolean goesOn = direct.receive(bytes);
            if (bytes.isReadable()) {
                ByteBuf plain = tls == null ? bytes.retain() : tls.receive(bytes.retain());
                if (plain != null) {
                    listener.read(plain);
                }
            }
            return goesOn;
        } catch (IOException | RuntimeException | Error fault) {
            fail(fault);
            return true;
        } finally {
            bytes.release();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        listener.closed(null);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
    }

    private void fail(Throwable cause) {
        // Netty wraps some faults of a socket or of TLS.
        listener.closed(cause.getCause() instanceof IOException wrapped ? wrapped : cause);
    }

    @Override
    public void write(ByteBuf bytes) {
        if (tls != null) {
            ChannelFuture queued = tls.send(bytes);
            if (queued != null) {
                queuedWrite = queued.addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
            }
            return;
        }
        if (bytes.isDirect() && isQueueEmpty()) {
            bytes.skipBytes(direct.send(bytes));
        }
        if (bytes.isReadable()) {
            queuedWrite = channel.writeAndFlush(bytes.copy()).addListener(afterWrite);
        }
    }

    @Override
    public boolean isWritable() {
        return isQueueEmpty() || channel.isWritable();
    }

    @Override
    public void setReading(boolean reading) {
        this.reading = reading;
        if (channel.isActive()) {
            channel.config().setAutoRead(reading);
        }
    }

    @Override
    public void limitReceiveBuffer(int bytes) {
        channel.config().setOption(ChannelOption.SO_RCVBUF, bytes);
    }

    @Override
    public void resetOnClose() {
        channel.config().setOption(ChannelOption.SO_LINGER, 0);
    }

    @Override
    public void close() {
        channel.close();
    }

    private boolean isQueueEmpty() {
        return queuedWrite == null || queuedWrite.isDone();
    }
}
