package dev.tickwire.cli.process;

import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.run.MetricsScraper;
import dev.tickwire.net.Dialer;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.reports.capacity.Cause;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.Optional;

/** A server under load. Closing it stops it, if Tickwire started it. */
public interface MeasuredServer extends AutoCloseable {
    /**
     * Where the server runs.
     *
     * @param server what it is, in words
     * @param sameMachine whether it is on the generator's machine
     * @param memoryLimitBytes NaN if there is none, or it is unknown
     */
    record Whereabouts(
            String server, String serverCores, String generatorCores, boolean sameMachine, double memoryLimitBytes) {}

    Whereabouts whereabouts();

    /** Returns a plan with this server's addresses and process, which may change when it is revived. */
    LoadPlan aim(LoadPlan plan);

    /** Starts reading metrics that the plan does not name. */
    default Optional<MetricsScraper> scrape() {
        return Optional.empty();
    }

    /** Returns how many machines share the players. */
    default int machines() {
        return 1;
    }

    /** If the server has died, starts it again, and returns what killed it. */
    Optional<Cause> revive();

    @Override
    default void close() {}

    /** Returns the addresses that the bots will try, or none if the name is unknown. */
    static List<InetAddress> addressesOf(Endpoint url) {
        return Dialer.trusting(null)
                .addressesOf(url)
                .exceptionally(unknown -> List.of())
                .join();
    }

    static boolean isOnThisMachine(Endpoint url) {
        return areOnThisMachine(addressesOf(url));
    }

    /** The bots may reach any address of a name, so all of them must be here. */
    static boolean areOnThisMachine(List<InetAddress> addresses) {
        return !addresses.isEmpty() && addresses.stream().allMatch(MeasuredServer::isOwn);
    }

    private static boolean isOwn(InetAddress address) {
        try {
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (IOException e) {
            return false;
        }
    }
}
