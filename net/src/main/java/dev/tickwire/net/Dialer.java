package dev.tickwire.net;

import dev.tickwire.protocol.Endpoint;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections as their URLs ask: TCP, then TLS and the WebSocket upgrade; or UDP. One serves a whole run, from any
 * thread, and never blocks an event loop.
 *
 * <p>Only once messages can flow is a dial's handler added to the pipeline and told {@code channelActive}. It then reads
 * and writes {@link ByteBuf}s: the raw bytes of frames, or on UDP one datagram each. If that moment never comes, the
 * handler hears nothing and the future fails with a {@link DialException}. Cancelling the future closes the socket.
 */
public final class Dialer {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

    final Resolver resolver;
    final ClientTls tls;
    final Duration timeout;
    final Map<String, String> headers;

    private Dialer(Resolver resolver, ClientTls tls, Duration timeout, Map<String, String> headers) {
        this.resolver = resolver;
        this.tls = tls;
        this.timeout = timeout;
        this.headers = headers;
    }

    /**
     * Makes a dialer. A server's certificate must name the host of its URL.
     *
     * @param caFile the PEM certificates to trust, or null for those that the JVM trusts
     * @throws BadInputException if the file is unreadable or contains no certificate
     */
    public static Dialer trusting(@Nullable Path caFile) {
        return new Dialer(new Resolver(), new ClientTls(caFile), DEFAULT_TIMEOUT, Map.of());
    }

    /** A dialer that gives all the steps of a dial, or of an HTTP request, this long instead of 10 s. */
    public Dialer withTimeout(Duration timeout) {
        return new Dialer(resolver, tls, timeout, headers);
    }

    /** A dialer that sends these headers with every upgrade and HTTP request, unless that has its own of the name. */
    public Dialer withHeaders(Map<String, String> headers) {
        return new Dialer(resolver, tls, timeout, new LinkedHashMap<>(headers));
    }

    public Future<Channel> dial(EventLoop loop, Endpoint endpoint, ChannelHandler handler) {
        return dial(loop, endpoint, Map.of(), null, handler);
    }

    /**
     * Dials with headers for the upgrade. One that fails {@link Headers#check} fails the dial.
     *
     * @param subprotocol what to offer, with commas between several; the server must choose one
     */
    public Future<Channel> dial(
            EventLoop loop,
            Endpoint endpoint,
            Map<String, String> headers,
            @Nullable String subprotocol,
            ChannelHandler handler) {
        Map<String, String> all = headersWith(headers);
        if (subprotocol != null) {
            all.put(WebSocketHandshake.SUBPROTOCOL, subprotocol);
        }
        NetTransport transport = NetTransport.of(loop);
        var sockets =
                new Connector.Sockets(endpoint.udp() ? transport.datagramChannels() : transport.socketChannels(), null);
        return new Dial(this, loop, endpoint, all, sockets, handler).start();
    }

    /** Dials with channels of the caller's making, one for each address that is tried, and from a local address if given. */
    public Future<Channel> dialFrom(
            EventLoop loop,
            Endpoint endpoint,
            ChannelFactory<? extends Channel> channels,
            @Nullable InetAddress local,
            ChannelHandler handler) {
        return new Dial(this, loop, endpoint, headers, new Connector.Sockets(channels, local), handler).start();
    }

    /** Returns the host's addresses in the order in which to try them. A dial on UDP uses only the first. */
    public CompletableFuture<List<InetAddress>> addressesOf(Endpoint endpoint) {
        return resolver.resolve(endpoint);
    }

    /** Whether the host is an address, or is a name at which a server has answered and not refused since. */
    public boolean knowsAddressOf(Endpoint endpoint) {
        return resolver.knowsAddressOf(endpoint);
    }

    /** Notes the address at which a server on UDP has answered, for later dials to use. */
    public void reached(Endpoint endpoint, InetAddress address) {
        resolver.reached(endpoint, address);
    }

    Map<String, String> headersWith(Map<String, String> own) {
        Map<String, String> all = new LinkedHashMap<>(headers);
        all.putAll(own);
        return all;
    }
}
