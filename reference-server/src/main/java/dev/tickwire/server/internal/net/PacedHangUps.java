package dev.tickwire.server.internal.net;

import io.netty.channel.IoEvent;
import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoEvent;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.unix.FileDescriptor;

/**
 * Lets each poll handle only some of the sockets whose clients have hung up. Ending a connection costs many reads'
 * worth, so when thousands go at once, the inputs of the players who stay would wait behind them.
 *
 * <p>Netty's epoll is level-triggered, so the kernel reports the others again at the next poll. NIO cannot tell a
 * hang-up from an input, and is left as it is.
 */
final class PacedHangUps implements IoHandler {
    static final int PER_POLL = 32;

    /** A poll takes this part of a long backlog, so that descriptors cannot pile up behind slow rounds. */
    static final int PARTS = 16;

    private final IoHandler sockets;
    private int share;
    private int putOff;

    PacedHangUps(IoHandler sockets) {
        this.sockets = sockets;
    }

    @Override
    public int run(IoHandlerContext context) {
        share = Math.max(PER_POLL, putOff / PARTS);
        putOff = 0;
        return sockets.run(context);
    }

    @Override
    public IoRegistration register(IoHandle handle) throws Exception {
        return sockets.register(handle instanceof EpollIoHandle socket ? new Paced(socket) : handle);
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> type) {
        return sockets.isCompatible(type);
    }

    @Override
    public void initialize() {
        sockets.initialize();
    }

    @Override
    public void wakeup() {
        sockets.wakeup();
    }

    @Override
    public void prepareToDestroy() {
        sockets.prepareToDestroy();
    }

    @Override
    public void destroy() {
        sockets.destroy();
    }

    private final class Paced implements EpollIoHandle {
        private final EpollIoHandle socket;

        Paced(EpollIoHandle socket) {
            this.socket = socket;
        }

        /** Netty asks for a socket's hang-up only until it has seen it, so none takes a second turn. */
        @Override
        public void handle(IoRegistration registration, IoEvent event) {
            if (((EpollIoEvent) event).ops().contains(EpollIoOps.EPOLLRDHUP) && --share < 0) {
                putOff++;
            } else {
                socket.handle(registration, event);
            }
        }

        @Override
        public FileDescriptor fd() {
            return socket.fd();
        }

        @Override
        public void registered() {
            socket.registered();
        }

        @Override
        public void unregistered() {
            socket.unregistered();
        }

        @Override
        public void close() throws Exception {
            socket.close();
        }
    }
}
