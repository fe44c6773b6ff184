package dev.tickwire.net;

import dev.tickwire.common.Threads;
import dev.tickwire.protocol.Endpoint;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Looks host names up with the JDK, which blocks, and therefore on threads of its own. Thread-safe. */
final class Resolver {
    /** For all that would block an event loop. */
    static final Executor BACKGROUND = background();

    private static final long KEEP_NANOS = Duration.ofSeconds(10).toNanos();

    private record Lookup(CompletableFuture<List<InetAddress>> addresses, long startedAt) {
        boolean isStale() {
            return addresses.isDone() && System.nanoTime() - startedAt > KEEP_NANOS;
        }
    }

    private final Map<String, Lookup> lookups = new ConcurrentHashMap<>();
    private final Map<String, InetAddress> lastReached = new ConcurrentHashMap<>();

    /** Returns the host's addresses in the order in which to try them: first the one that answered last. */
    CompletableFuture<List<InetAddress>> resolve(Endpoint endpoint) {
        String host = endpoint.host();
        InetAddress literal = literal(host);
        if (literal != null) {
            return CompletableFuture.completedFuture(List.of(literal));
        }
        InetAddress reached = lastReached.get(endpoint.authority());
        return lookups.compute(
                        host,
                        (name, known) -> known != null && !known.isStale()
                                ? known
                                : new Lookup(
                                        CompletableFuture.supplyAsync(() -> lookUp(name), BACKGROUND),
                                        System.nanoTime()))
                .addresses()
                .thenApply(all -> all.stream()
                        .sorted(Comparator.comparing(each -> !each.equals(reached)))
                        .toList());
    }

    void reached(Endpoint endpoint, InetAddress address) {
        lastReached.put(endpoint.authority(), address);
    }

    void forget(Endpoint endpoint) {
        lastReached.remove(endpoint.authority());
    }

    boolean knowsAddressOf(Endpoint endpoint) {
        return literal(endpoint.host()) != null || lastReached.containsKey(endpoint.authority());
    }

    private static @Nullable InetAddress literal(String host) {
        return host.contains("%") ? null : NetUtil.createInetAddressFromIpAddressString(host);
    }

    private static List<InetAddress> lookUp(String name) {
        // As in a browser, whatever the hosts file says (RFC 6761).
        if (name.matches("(?i)(.+\\.)?localhost\\.?")) {
            return List.of(NetUtil.LOCALHOST4, NetUtil.LOCALHOST6);
        }
        try {
            return List.of(InetAddress.getAllByName(name));
        } catch (UnknownHostException e) {
            throw new CompletionException(e);
        }
    }

    private static Executor background() {
        var pool = new ThreadPoolExecutor(
                8,
                8,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                task -> Threads.daemon("tickwire-resolver", task));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
