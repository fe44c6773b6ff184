package dev.tickwire.conformance.internal.server;

import static dev.tickwire.conformance.internal.server.Time.now;
import static dev.tickwire.protocol.Limit.MAX_PENDING;
import static dev.tickwire.protocol.Limit.MAX_PENDING_PER_ADDRESS;
import static dev.tickwire.protocol.Wire.TCP;

import dev.tickwire.common.NoVerdictException;
import dev.tickwire.conformance.launch.ServerSettings;
import dev.tickwire.conformance.launch.ServerUnderTest;
import dev.tickwire.conformance.run.Check;
import dev.tickwire.conformance.run.Interrupted;
import dev.tickwire.conformance.run.Options;
import dev.tickwire.conformance.run.Skip;
import dev.tickwire.conformance.run.Trace;
import dev.tickwire.net.Dialer;
import dev.tickwire.net.NetTransport;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.protocol.Limit;
import dev.tickwire.protocol.Limits;
import dev.tickwire.protocol.ServerMessage.HelloOk;
import dev.tickwire.protocol.Wire;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the cases of one run share: the server, what it advertises, and the means to reach it. */
final class SuiteContext implements AutoCloseable {
    private static final double LONGEST_WAIT = 30_000;

    private static final double LONGEST_STOP = 6000;
    /** After so many time-outs the verdict is plain, and the remaining cases need not wait as long. */
    private static final int MANY_TIME_OUTS = 20;

    final ServerUnderTest server;
    final ServerSettings settings;
    final Addresses addresses;
    final EventLoopGroup loops;

    /** The codes of the persistent rooms that could not be deleted. */
    final Set<String> roomsLeft = new ConcurrentSkipListSet<>();

    /** The wires of this run, the URL's own first. */
    final List<Wire> wires;

    final boolean slow;
    private final LagMonitor lagMonitor = new LagMonitor();
    private final AtomicInteger timeOuts = new AtomicInteger();
    private final Dialer dialer;
    private volatile Limits limits = Limits.DEFAULTS;
    private volatile List<String> features = List.of();
    private volatile PendingSlots pendingSlots = new PendingSlots(1);
    private final Map<String, ShutdownBarrier> barriers = new ConcurrentHashMap<>();
    private boolean spent;

    SuiteContext(ServerUnderTest server, ServerSettings settings, Options options) {
        this.server = server;
        this.settings = settings;
        this.addresses = new Addresses(server.endpoint(), server.keepsAddresses());
        this.slow = options.slow();
        this.wires = Stream.concat(Stream.of(server.endpoint().defaultWire()), Stream.of(Wire.values()))
                .distinct()
                .filter(wire -> options.wires().isEmpty() || options.wires().contains(wire))
                .toList();
        this.dialer = Dialer.trusting(settings.ca()).withTimeout(Duration.ofMillis((long) LONGEST_WAIT));
        // One loop reads for all, so that the lag monitor waits whenever a case's connection does.
        this.loops = NetTransport.NIO.newGroup(1, "conformance");
    }

    /** Takes what the server advertises as the thresholds for all cases. */
    void learn(HelloOk ok) {
        limits = Limits.of(ok.limits());
        features = ok.features();
        long places = orNone(limits.get(MAX_PENDING));
        if (!addresses.distinct()) {
            places = Math.min(places, orNone(limits.get(MAX_PENDING_PER_ADDRESS)));
        }
        // One place is spare for a connection that has closed, but that the server still counts.
        pendingSlots = new PendingSlots((int) (places > 2 ? places - 1 : places));
    }

    void startLagMonitor(Wire wire) {
        lagMonitor.start(this, wire);
    }

    Limits limits() {
        return limits;
    }

    boolean allows(Limit limit, long wanted) {
        return limits.get(limit) == 0 || limits.get(limit) >= wanted;
    }

    List<String> features() {
        return features;
    }

    PendingSlots pendingSlots() {
        return pendingSlots;
    }

    /** Dials TCP or TLS alone, since cases make the WebSocket upgrade themselves. */
    void dial(Link link, @Nullable InetAddress from) throws IOException {
        Endpoint endpoint = server.endpoint().on(TCP);
        try {
            link.dial(dialer, endpoint, loops.next(), from);
        } catch (IOException failed) {
            if (from == null || dialer.knowsAddressOf(endpoint)) {
                throw failed;
            }
            // The name's server may listen on ::1 alone, which no address in 127.0.0.0/8 reaches.
            link.dial(dialer, endpoint, loops.next(), null);
            if (link.localAddress() instanceof Inet6Address) {
                addresses.share();
            }
        }
    }

    /** Returns the address at which the server has answered, if its name has several. */
    InetAddress serverAddress() {
        return dialer.addressesOf(server.endpoint()).join().get(0);
    }

    double lagSince(double moment) {
        return lagMonitor.lagSince(moment);
    }

    boolean outOfPatience(double since, ThreadPauses pauses, boolean outsideCase) {
        double usual = outsideCase
                ? LONGEST_WAIT / 3
                : settings.patience().toMillis() / (timeOuts.get() > MANY_TIME_OUTS ? 4.0 : 1.0);
        double waited = now() - since - pauses.since(since);
        boolean out = waited > usual && waited > Math.min(LONGEST_WAIT, usual + 3 * lagSince(since));
        if (out) {
            timeOuts.incrementAndGet();
        }
        return out;
    }

    /** Tells whether the server has answered no ping for so long that no case need wait for it. */
    boolean isUnresponsive() {
        return lagMonitor.silentFor() > LONGEST_WAIT;
    }

    ShutdownBarrier barrier(String caseId) {
        lagMonitor.close();
        return barriers.computeIfAbsent(caseId, unused -> new ShutdownBarrier(wires));
    }

    /** Marks the server as stopped, or as having banned the suite's only address. Says whether it was not yet. */
    synchronized boolean spend() {
        boolean fresh = !spent;
        spent = true;
        return fresh;
    }

    /** Replaces a server that is spent. */
    synchronized void revive() {
        if (spent) {
            crashAndRestart();
        }
    }

    synchronized void stopAndRestart() {
        var owned = (ServerUnderTest.Owned) server;
        spent = true;
        owned.stop();
        double deadline = now() + LONGEST_STOP;
        for (double looked = now(); owned.ending() == null; looked = now()) {
            Check.testable(
                    looked < deadline, "the server did not end within " + Time.millis(LONGEST_STOP) + " of SIGTERM");
            Time.sleepUntil(now() + 20);
        }
        crashAndRestart();
    }

    synchronized void crashAndRestart() {
        try {
            Interrupted.unchecked(((ServerUnderTest.Owned) server)::crashAndRestart);
            spent = false;
            new Probe(this).awaitReady();
        } catch (NoVerdictException e) {
            // No rule says that a command can be run twice.
            spent = true;
            throw new Skip("needs a restart, but " + e.getMessage());
        }
    }

    /** Returns a context whose trace nobody reads. */
    CaseContext untraced(Wire wire) {
        return untraced(wire, new ThreadPauses());
    }

    CaseContext untraced(Wire wire, ThreadPauses pauses) {
        var trace = new Trace();
        trace.end();
        return new CaseContext(this, CaseContext.NO_CASE, wire, trace, pauses);
    }

    @Override
    public void close() {
        lagMonitor.close();
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }

    private static long orNone(long limit) {
        return limit == 0 ? Short.MAX_VALUE : Math.min(limit, Short.MAX_VALUE);
    }
}
