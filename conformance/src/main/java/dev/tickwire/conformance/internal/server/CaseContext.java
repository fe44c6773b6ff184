package dev.tickwire.conformance.internal.server;

import static dev.tickwire.conformance.internal.messages.Requests.relay;
import static dev.tickwire.conformance.internal.messages.Requests.world;
import static dev.tickwire.conformance.internal.server.Time.millis;
import static dev.tickwire.conformance.internal.server.Time.now;
import static dev.tickwire.conformance.run.Check.testable;
import static dev.tickwire.protocol.Wire.WS_JSON;

import dev.tickwire.conformance.internal.messages.Setup;
import dev.tickwire.conformance.launch.ServerUnderTest;
import dev.tickwire.conformance.run.Case;
import dev.tickwire.conformance.run.Check;
import dev.tickwire.conformance.run.Mismatch;
import dev.tickwire.conformance.run.Skip;
import dev.tickwire.conformance.run.Trace;
import dev.tickwire.protocol.ClientMessage.Hello;
import dev.tickwire.protocol.Protocol;
import dev.tickwire.protocol.Wire;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What one case on one wire works with: the server's facts, the time, its players and its rooms. */
public final class CaseContext extends ServerFacts implements AutoCloseable {
    /** The id of a context that belongs to the probe or the lag monitor. */
    static final String NO_CASE = "";

    /** A server may look at its time-outs only once a second. */
    private static final double COARSEST_TIMER = 1200;

    private final SuiteContext suite;
    private final String caseId;
    private final Wire wire;
    private final Trace trace;
    private final CasePlayers players;

    private final AtomicReference<@Nullable Mismatch> violation = new AtomicReference<>();
    private final SavedRooms savedRooms = new SavedRooms();
    final Excuses excuses = new Excuses();
    final ThreadPauses pauses;

    CaseContext(SuiteContext suite, String caseId, Wire wire, Trace trace, ThreadPauses pauses) {
        super(suite);
        this.pauses = pauses;
        this.suite = suite;
        this.caseId = caseId;
        this.wire = wire;
        this.trace = trace;
        this.players = new CasePlayers(suite, this);
    }

    public Wire wire() {
        return wire;
    }

    /** Returns all the wires of this run, for a mixed room. */
    public List<Wire> wires() {
        return suite.wires;
    }

    public boolean json() {
        return wire == WS_JSON;
    }

    public Trace trace() {
        return trace;
    }

    public SavedRooms savedRooms() {
        return savedRooms;
    }

    /** Skips a case that this server's limits make slow, unless slow cases were asked for. */
    public void mayWait(double millis) {
        testable(millis <= Duration.ofMinutes(15).toMillis(), "would wait over 15 minutes");
        testable(suite.slow || millis <= Case.SLOW.toMillis(), "waits over 35 s: run it with --slow");
    }

    /** Returns how late the machines or the case's own thread have run since a moment. Read the time before this. */
    public double lagSince(double moment) {
        return Math.max(suite.lagSince(moment), pauses.since(moment));
    }

    /** Returns how long after its time a time-out that began at a moment may be seen. */
    public double slackSince(double moment) {
        return COARSEST_TIMER + 2 * lagSince(moment);
    }

    /** Fails once something that was due so long after a moment is later than a coarse timer and the lag explain. */
    public void notOverdue(double since, double millis, String expected, String actual) {
        excuses.allowedForLag = now() >= since + millis + slackSince(since);
        Check.verify(!excuses.allowedForLag, expected, actual);
    }

    /** Lets time pass, and fails at once if a universal rule is broken meanwhile. */
    public void hold(double millis) {
        holdUntil(now() + millis);
    }

    public void holdUntil(double moment) {
        while (now() < moment) {
            checkUniversalRules();
            pauses.sleepUntil(Math.min(moment, now() + 250));
        }
    }

    /** Lets time pass until a moment, or until a condition on a connection's inbox holds. Says whether it does. */
    public boolean watch(PacedConnection connection, double until, BooleanSupplier condition) {
        while (!poll(connection, condition)) {
            checkUniversalRules();
            if (now() > until) {
                return false;
            }
        }
        return true;
    }

    /** Returns an address for several connections. Null is the one that all share, where the suite has only one. */
    public @Nullable InetAddress address() {
        return suite.addresses.fresh();
    }

    public boolean hasOwnAddresses() {
        return suite.addresses.distinct();
    }

    public void needsOwnAddresses() {
        testable(hasOwnAddresses(), "needs several source addresses, as on loopback with no proxy between");
    }

    /** Returns an address whose limits the case may use up. One that others may share is used up only on request. */
    public @Nullable InetAddress addressToFill() {
        testable(hasOwnAddresses() || settings().disruptive(), ServerTarget.NOT_DISRUPTIVE);
        return address();
    }

    /** Returns an address that the case may get banned. */
    public @Nullable InetAddress addressToSpend() {
        testable(hasOwnAddresses() || suite.spend(), "the suite's only address is banned by now");
        return address();
    }

    public Hello hello(String name) {
        return hello(name, null);
    }

    public Hello hello(String name, @Nullable String key) {
        return new Hello(Protocol.VERSION, name, key, suite.settings.auth());
    }

    public Setup anyRoom() {
        return offers("relay") ? relay() : world();
    }

    public List<Setup> kindsOfRoom() {
        return offers("relay") && offers("world") ? List.of(relay(), world()) : List.of(anyRoom());
    }

    /** Says that a failure counts only if the case has sent all it sends within this time from now; 0 is for ever. */
    public void actsWithin(long millis) {
        excuses.actsWithin(millis);
    }

    /** Says that the case leaves a connection silent for so long, which brings the idle time-out nearer. */
    public void staysSilentFor(double millis) {
        excuses.silence = Math.max(excuses.silence, millis);
    }

    /** Says that the case needs more than a small server has, so a refusal for lack of room skips it. */
    public void mayNotFit() {
        excuses.large = true;
    }

    /** Has the case played again if it passes although a stall may have hidden a fault. */
    public void doubtPassIf(boolean stalled) {
        excuses.passInDoubt |= stalled;
    }

    /** Reserves places for connections that await {@code hello}, or all that there are, until the case ends. */
    public void reservePendingSlots(int count) {
        players.reserveSlots(count);
    }

    /** Says that the case keeps a connection waiting without a {@code hello}. */
    public void holdSlotForLong() {
        players.holdSlotForLong();
    }

    /** Opens a socket, and not yet a WebSocket. */
    public Player dial(String name) {
        return dial(name, address());
    }

    public Player dial(String name, @Nullable InetAddress from) {
        return players.dial(name, wire, from);
    }

    /** Makes WebSockets of dialled connections, where their wire is one. */
    public void upgrade(List<Player> dialled) {
        CasePlayers.upgrade(dialled);
    }

    /** Opens a connection that has not said {@code hello}. */
    public Player connect(String name) {
        return connect(name, address());
    }

    public Player connect(String name, @Nullable InetAddress from) {
        return upgrade(players.dial(name, wire, from));
    }

    /** Returns a connection in the lobby. */
    public Player player(String name) {
        return player(name, wire);
    }

    public Player player(String name, Wire on) {
        Player player = upgrade(players.dial(name, on, address()));
        player.greet(hello(name));
        return player;
    }

    public Player playerAt(String name, @Nullable InetAddress from) {
        Player player = connect(name, from);
        player.greet(hello(name));
        return player;
    }

    public Player playerWithKey(String name, String key) {
        Player player = connect(name);
        player.greet(hello(name, key));
        return player;
    }

    /** Returns many connections in the lobby, opened several at a time. */
    public List<Player> players(int count) {
        return players.greetMany(count);
    }

    /** Returns ana in a new relay room, or in a world where that is all the server has. */
    public Player openRoom() {
        return open(anyRoom());
    }

    /** Returns ana in a room that she has opened. She is the host of a relay room. */
    public Player open(Setup setup) {
        Player ana = player("ana");
        ana.enter(setup);
        return ana;
    }

    /** Waits until all that was sent has been answered, then lets every player forget what it has received. */
    public void clear() {
        players.settle(null);
        CasePlayers.syncAll(
                players.all().stream().filter(PacedConnection::canSync).toList());
        players.all().forEach(player -> player.inbox().clear());
    }

    /** Asks the server to stop, once the case is ready for that on all its wires. */
    public void stopServer() {
        onAllWires(() -> {
            suite.spend();
            ((ServerUnderTest.Owned) suite.server).stop();
        });
        trace.note("server", "was asked to stop");
    }

    /** Kills the server and starts it again, once the case is ready for that on all its wires. */
    public void crashServer() {
        onAllWires(suite::crashAndRestart);
        trace.note("server", "was killed and has started again");
        players.all().forEach(PacedConnection::drop);
    }

    /** Has the server stop in order and starts it again, once the case is ready for that on all its wires. */
    public void restartServer() {
        players.all().forEach(PacedConnection::drop);
        onAllWires(suite::stopAndRestart);
        trace.note("server", "has stopped and started again");
    }

    /** Tells whether something that has no deadline of its own has been awaited for long enough. */
    public boolean outOfPatience(double since) {
        return suite.outOfPatience(since, pauses, caseId.equals(NO_CASE));
    }

    @Override
    public void close() {
        trace.end();
        players.close(!savedRooms.isEmpty());
        savedRooms.discardAll(suite, wire);
    }

    Player upgrade(Player player) {
        upgrade(List.of(player));
        return player;
    }

    void violated(Mismatch mismatch) {
        violation.compareAndSet(null, mismatch);
    }

    void await(PacedConnection connection, String expected, BooleanSupplier condition) {
        double since = now();
        while (!poll(connection, condition)) {
            checkUniversalRules();
            if (outOfPatience(since)) {
                throw connection.mismatch(expected, "nothing in " + millis(now() - since));
            }
        }
        checkUniversalRules();
    }

    void checkUniversalRules() {
        Mismatch broken = violation.get();
        if (broken != null) {
            throw broken;
        }
    }

    /** Plays a script, and tells a broken rule from a server that merely had no room or no time for the case. */
    void play(Case.Script<CaseContext> script) throws Exception {
        try {
            script.play(this);
            checkUniversalRules();
            players.all().forEach(Player::checkNoRefusal);
            if (excuses.passInDoubt) {
                throw Skip.doubtfulPass();
            }
        } catch (Skip skip) {
            checkUniversalRules();
            throw skip;
        } catch (Mismatch mismatch) {
            trace.end();
            checkUniversalRules();
            excuses.check(suite, this);
            throw mismatch;
        }
    }

    CasePlayers connections() {
        return players;
    }

    private boolean poll(PacedConnection connection, BooleanSupplier condition) {
        return pauses.waitAtMost(Inbox.POLL_MS, () -> connection.inbox().poll(condition));
    }

    private void onAllWires(Runnable action) {
        pauses.waitFor(() -> {
            suite.barrier(caseId).await(wire, action);
            return true;
        });
    }
}
