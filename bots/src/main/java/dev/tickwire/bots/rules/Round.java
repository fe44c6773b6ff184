package dev.tickwire.bots.rules;

import dev.tickwire.bots.internal.game.file.Roster;
import dev.tickwire.bots.internal.game.file.model.DialectFile;
import dev.tickwire.bots.internal.game.file.model.StateRule;
import dev.tickwire.bots.internal.game.file.value.Template;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.bots.internal.transport.Link;
import dev.tickwire.common.Durations;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.protocol.Endpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One play of a check: the two honest bots, the third, and waits that end as soon as honest play is harmed. */
final class Round implements AutoCloseable {
    static final long MS = RunClock.MILLISECOND;
    static final long SECOND = RunClock.SECOND;

    private static final long SHORTEST_POLL = 5 * MS;
    private static final long LONGEST_POLL = 100 * MS;
    private static final long BUSY_WINDOW = 2 * SECOND;
    private static final int BUSY_FACTOR = 5;
    private static final long FIRST_SIGHT = 3 * SECOND;
    private static final long RECONNECTING = 3 * SECOND;
    private static final long RECONNECT_PAUSE = 250 * MS;

    /** A new connection that fails sooner than this was refused, by a server that is still running. */
    private static final long UNANSWERED = 4 * SECOND;

    /** Ends a round early. */
    static final class Over extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Finding finding;

        Over(Finding finding) {
            super(finding.actual(), null, false, false);
            this.finding = finding;
        }
    }

    private record Look(Optional<String> harm, boolean holds, long waited) {}

    final BotThread thread;
    final DialectFile file;
    final boolean udp;
    final boolean webSocket;
    final List<RuleBot> honest = new ArrayList<>();

    /** The time between two updates, or 0 for a server that sends only on events. */
    final long tick;

    /** The round that this one is to confirm, if any. */
    final @Nullable Round earlier;

    /** How far a check has come in its list of messages. */
    int position;

    /** Whether the finding is beyond doubt, so that the round need not be played again. */
    boolean certain;

    /** Whether the round ended because the server's process did. */
    boolean exited;

    /** Whether an honest bot waited too long for the server, but on a machine so busy that the server may be innocent. */
    volatile boolean doubtful;

    /** Whether the honest bots must get updates. */
    volatile boolean expectsUpdates;

    private final CheckedServer server;
    private final Transcript transcript;
    private volatile String lastAct = "a third bot came";
    private @Nullable RuleBot third;
    private final Consumer<Round> beginning;
    private boolean watching;

    /** {@code beginning} runs before the first third connects, so that a check which is skipped needs no server. */
    Round(
            BotThread thread,
            CheckedServer server,
            Transcript transcript,
            @Nullable Round earlier,
            Consumer<Round> beginning) {
        this.beginning = beginning;
        this.thread = thread;
        this.server = server;
        this.transcript = transcript;
        this.earlier = earlier;
        file = thread.file;
        udp = server.url().udp();
        webSocket = server.url().webSocket();
        tick = file.tickRate() == 0 || file.state().isEmpty() ? 0 : Math.round(SECOND / file.tickRate());
        expectsUpdates = tick > 0;
    }

    /** Skips the check unless the file gives it what it needs. */
    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new Over(Finding.skipped(otherwise));
        }
    }

    /** Brings the honest bots in, and returns why that failed, if it did. */
    Optional<String> begin() {
        honest.forEach(RuleBot::close);
        honest.clear();
        for (String name : List.of("first", "second")) {
            RuleBot bot = new RuleBot(name, thread);
            honest.add(bot);
            if (!enter(bot, true)) {
                return Optional.ofNullable(bot.ending());
            }
            bot.wander();
        }
        long since = thread.now();
        if (tick > 0 && !within(FIRST_SIGHT + 8 * tick, () -> allUpdatedSince(since))) {
            return Optional.of("no update came");
        }
        watching = true;
        return Optional.empty();
    }

    boolean hasBegun() {
        return watching;
    }

    Endpoint url() {
        return server.url();
    }

    List<Template> inputs() {
        return file.input().map(List::of).orElse(file.inputs());
    }

    /** Says what the third does next, in words that follow "after" in a failure. */
    void act(String what) {
        lastAct = what;
        transcript.note("third", what);
    }

    /** Closes the third's connection, and returns a new one that is yet to connect. */
    RuleBot newThird() {
        if (!watching) {
            beginning.accept(this);
        }
        dismissThird();
        RuleBot bot = new RuleBot("third", thread);
        bot.tap.listener = (sent, text) -> transcript.message(bot.name, sent, text);
        third = bot;
        return bot;
    }

    /** Returns the third, which has connected anew unless it is still in the state asked for. */
    RuleBot third(boolean joined) {
        if (third != null && !third.hasEnded() && third.isReady() && third.hasJoined() == joined) {
            return third;
        }
        RuleBot bot = newThird();
        for (long since = thread.now(); ; bot = newThird()) {
            if (enter(bot, joined)) {
                return bot;
            }
            require(
                    thread.now() - since < RECONNECTING,
                    "after " + lastAct + ", the third bot could not get in: " + bot.ending());
            pause(RECONNECT_PAUSE);
        }
    }

    /** Returns a third that plays, and that an honest bot has been shown. */
    RuleBot seenThird() {
        require(
                file.state().stream().anyMatch(StateRule::readsPlayers),
                "the file has no state rule that reads players");
        // Where the server hides far players, another spawn may be nearer.
        boolean ranged = file.state().stream().anyMatch(rule -> rule.range().isPresent());
        for (int tries = ranged ? 6 : 1; tries > 0; tries--) {
            RuleBot bot = third(true);
            bot.wander();
            if (within(
                    (ranged ? 200 * MS : FIRST_SIGHT) + 3 * tick,
                    () -> !shown(bot.tap.me()).isEmpty())) {
                return bot;
            }
            dismissThird();
        }
        throw new Over(Finding.skipped(
                "the honest bots were never shown the third, which was in another room or out of range"));
    }

    void dismissThird() {
        if (third != null) {
            if (third.hasEnded()) {
                transcript.note("third", String.valueOf(third.ending()));
            }
            third.close();
            third = null;
        }
    }

    /** Returns what the honest bots are shown of a player. For the bots' thread. */
    List<Roster.Entry> shown(@Nullable Object id) {
        return honest.stream()
                .flatMap(bot -> Stream.ofNullable(bot.tap.roster.of(id)))
                .toList();
    }

    /** Connects a bot, and returns whether it got in. */
    boolean enter(RuleBot bot, boolean joins) {
        bot.connect(url(), joins);
        // Each step has a time limit of its own.
        within(RunClock.NEVER, () -> bot.isReady() || bot.hasEnded());
        return bot.isReady();
    }

    /** Waits until a condition holds on the bots' thread, and returns false if the time passes first. */
    boolean within(long nanos, BooleanSupplier condition) {
        long since = thread.now();
        while (true) {
            Look look = thread.call(() -> new Look(harm(), condition.getAsBoolean(), thread.netSince(since)));
            if (look.harm.isPresent()) {
                throw harmed(look.harm.get());
            } else if (look.holds || look.waited >= nanos) {
                return look.holds;
            }
            // A long wait need not be exact.
            thread.sleep(Math.max(SHORTEST_POLL, Math.min(LONGEST_POLL, look.waited / 30)));
        }
    }

    void pause(long nanos) {
        within(nanos, () -> false);
    }

    /** Waits until the honest bots have had an update since then, so that no further message hides the one that did it. */
    void awaitUpdates(long since) {
        within(RunClock.NEVER, () -> !expectsUpdates || allUpdatedSince(since));
    }

    /** Waits until the server has shown that it outlived what the third did. */
    void settle() {
        pause(250 * MS + 2 * tick);
        awaitUpdates(thread.now());
    }

    /** Ends a round in which nothing was found. A server that need not send anything must still answer a new bot. */
    void finish() {
        dismissThird();
        settle();
        long since = thread.now();
        if (tick == 0 && !enter(newThird(), true) && thread.call(() -> thread.netSince(since)) > UNANSWERED) {
            throw harmed("the server answered no new bot");
        }
    }

    @Override
    public void close() {
        dismissThird();
        honest.forEach(RuleBot::close);
    }

    private boolean allUpdatedSince(long time) {
        return honest.stream().allMatch(bot -> bot.tap.updates > 0 && bot.tap.updatedAt > time);
    }

    private Optional<String> harm() {
        if (!watching) {
            return Optional.empty();
        } else if (server.ending() != null) {
            return Optional.of("the server ended");
        }
        long longestGap = Math.max(SECOND, 3 * tick);
        // A machine that holds up the bots may hold up the server too, and for longer, since it needs more CPU.
        long allowance = BUSY_FACTOR * lostLately();
        for (RuleBot bot : honest) {
            if (bot.hasEnded()) {
                return Optional.of("an honest bot was " + bot.ending());
            } else if (expectsUpdates && thread.netSince(bot.tap.updatedAt) > longestGap) {
                doubtful = true;
                if (thread.netSince(bot.tap.updatedAt) > longestGap + allowance) {
                    return Optional.of(
                            "an honest bot got no update for " + Durations.format(Duration.ofNanos(longestGap)));
                }
            }
        }
        return Optional.empty();
    }

    private long lostLately() {
        long from = Math.max(0, thread.now() - BUSY_WINDOW);
        return thread.now() - from - thread.netSince(from);
    }

    private Over harmed(String how) {
        if (how.contains(" with " + Link.BROKEN + ":")) {
            throw new NoVerdictException(how);
        }
        // A process's sockets close a moment before its status is known.
        for (int waits = 0; waits < 30 && server.ending() == null; waits++) {
            thread.sleep(10 * MS);
        }
        exited = server.ending() != null;
        if (!exited && honest.stream().anyMatch(RuleBot::hasEnded) && thread.call(this::lostLately) > SECOND) {
            throw new NoVerdictException(
                    how
                            + ", but this machine had paused the bots for over 1 s, which may be why. Run the case again on a quieter one");
        }
        String what = exited ? "the server " + server.ending() : how;
        transcript.note("", what);
        return new Over(new Finding(
                Finding.Kind.HARMED,
                "the server goes on, and the honest bots play undisturbed",
                "after " + lastAct + ", " + what,
                ""));
    }
}
