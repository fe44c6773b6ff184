package dev.tickwire.conformance.internal.server;

import static dev.tickwire.conformance.run.Check.testable;

import dev.tickwire.conformance.launch.ServerSettings;
import dev.tickwire.protocol.Endpoint;
import dev.tickwire.protocol.Limit;
import java.net.InetAddress;

/** What a case knows of the server: where it is, and the features and limits that it advertises. */
public abstract class ServerFacts {
    private final SuiteContext suite;

    ServerFacts(SuiteContext suite) {
        this.suite = suite;
    }

    public Endpoint endpoint() {
        return suite.server.endpoint();
    }

    public ServerSettings settings() {
        return suite.settings;
    }

    public InetAddress serverAddress() {
        return suite.serverAddress();
    }

    public boolean offers(String feature) {
        return suite.features().contains(feature);
    }

    /** Returns a limit; 0 means none. */
    public long limit(Limit limit) {
        return suite.limits().get(limit);
    }

    /** Returns a limit that the case is about, and skips the case if there is none. */
    public long limited(Limit limit) {
        testable(limit(limit) > 0, "this server sets no " + limit.key());
        return limit(limit);
    }

    /** Like {@link #limited}, for a limit that the case must reach by count. */
    public int reachable(Limit limit, int most) {
        testable(limited(limit) <= most, limit.key() + " is over " + most + ", too many to try");
        return (int) limit(limit);
    }

    /** Tells whether a limit leaves room for a number. */
    public boolean allows(Limit limit, long wanted) {
        return suite.allows(limit, wanted);
    }

    public void needsRoomForTwo() {
        testable(allows(Limit.MAX_ROOM_SIZE, 2), "needs a larger maxRoomSize");
    }
}
