package dev.tickwire.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.util.concurrent.FastThreadLocal;

/** Makes a connected UDP channel read one {@link ByteBuf} for each datagram. */
final class Datagrams extends SimpleChannelInboundHandler<DatagramPacket> {
    private static final int LARGEST = 64 * 1024;
    private static final FastThreadLocal<LentBuffer> BUFFER = LentBuffer.perThread(LARGEST);

    private final Runnable refused;

    Datagrams(Runnable refused) {
        this.refused = refused;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext ctx) {
        ctx.channel().config().setRecvByteBufAllocator(LentBuffer.forReading(BUFFER::get));
    }

    /** A copy, so that a reader who keeps a small datagram does not keep 64 KiB. */
    @Override
    protected void channelRead0(ChannelHandlerContext ctx, DatagramPacket datagram) {
        ByteBuf content = datagram.content();
        ctx.fireChannelRead(ctx.alloc().directBuffer(content.readableBytes()).writeBytes(content));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ctx, Throwable cause) {
        refused.run();
        ctx.fireExceptionCaught(cause);
    }
}
