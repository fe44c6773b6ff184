package dev.tickwire.bots.rules;

import dev.tickwire.bots.Group;
import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.internal.engine.Placement;
import dev.tickwire.bots.internal.game.file.FileGame;
import dev.tickwire.bots.internal.measure.MeasureRegistry;
import dev.tickwire.bots.internal.spi.GameServer;
import dev.tickwire.bots.internal.transport.NettyTransport;
import dev.tickwire.bots.internal.transport.Transport;
import dev.tickwire.bots.run.ServerProber;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.common.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Plays checks against one server, one at a time. What a busy machine or bad luck could cause must happen again, and
 * harm counts only if honest play alone does not cause it too.
 */
public final class GameChecker implements AutoCloseable {
    private static final int BOTS = 3;
    private static final long RETRY_PAUSE = 100 * Round.MS;

    /** How long a server that someone else runs gets to come back. */
    private static final long COMING_BACK = 3 * Round.SECOND;

    private final FileGame game;
    private final Placement placement;
    private final CheckedServer server;
    private final Duration readyTimeout;
    private final Transport transport;
    private final BotThread thread;

    /** Whether the last round may have left the server in a bad way. */
    private boolean suspect;

    private long begunAt;

    GameChecker(LoadPlan plan, CheckedServer server, Duration readyTimeout, Transport transport) {
        this.server = server;
        this.readyTimeout = readyTimeout;
        this.transport = transport;
        LoadPlan small = small(plan).urls(List.of(server.url())).build();
        game = new FileGame(plan.dialectFile().orElseThrow(), small);
        placement = new Placement(small, List.of(Group.named("rules")));
        game.check(placement.groups(), false);
        thread = new BotThread(placement, game, probe(), server.url(), transport);
    }

    /** Refuses a plan whose file is wrong or whose accounts are too few, and returns how long a leaver may be shown. */
    public static Duration lingerOf(LoadPlan plan) {
        FileGame game =
                new FileGame(plan.dialectFile().orElseThrow(), small(plan).build());
        game.check(List.of(), false);
        return game.file().linger();
    }

    /** Returns the scheme to dial when the user names none: TCP for a file with a framing, and WebSocket otherwise. */
    public static String usualScheme(LoadPlan plan) {
        return new FileGame(plan.dialectFile().orElseThrow(), plan)
                        .file()
                        .framing()
                        .isPresent()
                ? "tcp"
                : "ws";
    }

    /**
     * Lets two bots play the plan's file once the server listens.
     *
     * @param readyTimeout how long the server may take to listen; zero for one that is running
     * @throws NoVerdictException if they cannot
     */
    public static GameChecker start(LoadPlan plan, CheckedServer server, Duration readyTimeout) {
        Transport transport = NettyTransport.of(plan);
        try {
            return new GameChecker(plan, server, readyTimeout, transport);
        } catch (RuntimeException failed) {
            transport.close();
            throw failed;
        }
    }

    /**
     * Plays one check.
     *
     * @throws NoVerdictException if honest play fails by itself
     * @throws CancellationException if the thread is interrupted
     */
    public Finding check(GameCheck check, Transcript transcript) {
        Round round = new Round(thread, server, transcript, null, this::begin);
        Finding found = play(round, check::play);
        for (int plays = 1; plays < playsToConfirm(found, round); plays++) {
            transcript.note(
                    "",
                    "played again, to confirm: "
                            + (found.actual().isEmpty() ? "a long wait on a busy machine" : found.actual()));
            Round next = new Round(thread, server, transcript, round, this::begin);
            Finding again = playIfUp(next, check::play).orElse(null);
            if (again == null) {
                return found.kind() == Finding.Kind.HARMED ? unconfirmed(found) : found;
            } else if (round.exited && !next.exited) {
                // No slow machine makes a server exit.
                return found;
            }
            round = next;
            found = again;
        }
        if (found.kind() == Finding.Kind.HARMED) {
            requireHonestPlayLasts(thread.now() - begunAt, round.exited);
        } else if (round.doubtful && playsToConfirm(found, round) > 2) {
            throw new NoVerdictException(
                    "the honest bots waited too long for the server, but this machine is too busy to say whose fault that is. Run the case again on a quieter one");
        }
        return found;
    }

    @Override
    public void close() {
        thread.close();
        transport.close();
    }

    private static LoadPlan.Builder small(LoadPlan plan) {
        if (!plan.accounts().isEmpty() && plan.accounts().size() < BOTS) {
            throw new BadInputException("the rules need three bots, and so three accounts, but there "
                    + (plan.accounts().size() == 1 ? "is one" : "are two") + ". Add to the --accounts file.");
        }
        return plan.toBuilder()
                .players(BOTS)
                .roomSize(BOTS)
                .ramp(Duration.ZERO)
                .warmup(Duration.ZERO)
                .duration(Duration.ofHours(1));
    }

    private static int playsToConfirm(Finding found, Round round) {
        return switch (found.kind()) {
            case HARMED -> round.exited ? 2 : 3;
            case BROKEN -> round.certain ? 1 : 2;
            case PASSED, WARNING -> round.doubtful ? 3 : 1;
            case SKIPPED -> 1;
        };
    }

    private static Finding unconfirmed(Finding found) {
        return new Finding(
                found.kind(),
                found.expected(),
                found.actual()
                        + ". The server stayed down, so this was not confirmed; an earlier message in the trace may be the cause",
                found.log());
    }

    private GameServer probe() {
        long since = transport.nanoTime();
        while (true) {
            try {
                return game.probe(new ServerProber(
                        placement, game, new MeasureRegistry(game.measures()), server.url(), false, false, transport));
            } catch (NoVerdictException failed) {
                if (server.ending() != null) {
                    throw new NoVerdictException(
                            "the server " + server.ending() + " before any rule was tried. It printed:\n"
                                    + Secrets.ALL.hide(server.log()),
                            failed);
                } else if (!isStarting(String.valueOf(failed.getMessage()), since, readyTimeout.toNanos())) {
                    throw failed;
                }
            }
        }
    }

    /** Waits a moment, if the failure is that of a server which may yet begin to listen. */
    private boolean isStarting(String failure, long since, long patience) {
        boolean starting = failure.contains("nothing listens") && transport.nanoTime() - since < patience;
        if (starting) {
            transport.await(new CompletableFuture<>(), RETRY_PAUSE);
        }
        return starting && !Thread.currentThread().isInterrupted();
    }

    /** Brings a round's honest bots in, on a fresh server if the old one will not do. */
    private void begin(Round round) {
        boolean fresh = (suspect || server.ending() != null) && server.restart();
        suspect = false;
        long since = transport.nanoTime();
        while (true) {

            Optional<String> failure = round.begin();
            if (failure.isEmpty()) {
                begunAt = thread.now();
                return;
            }
            if (!fresh && server.restart()) {
                fresh = true;
                since = transport.nanoTime();
            } else if (server.ending() != null
                    || !isStarting(failure.get(), since, fresh ? readyTimeout.toNanos() : COMING_BACK)) {
                throw new NoVerdictException("two honest bots can no longer play: " + failure.get()
                        + (fresh ? "" : ". Give the server's command after --, so that it can be started again"));
            }
        }
    }

    private Finding play(Round round, Function<Round, Finding> script) {
        Finding found;
        try (round) {
            found = script.apply(round);
            if (found.kind() != Finding.Kind.BROKEN && round.hasBegun()) {
                round.finish();
            }
        } catch (Round.Over over) {
            found = over.finding;
        }
        suspect |= found.kind() == Finding.Kind.HARMED;
        return new Finding(found.kind(), found.expected(), found.actual(), server.log());
    }

    /** Returns nothing if the server has not come back from the last round. */
    private Optional<Finding> playIfUp(Round round, Function<Round, Finding> script) {
        try {
            return Optional.of(play(round, script));
        } catch (NoVerdictException none) {
            if (round.hasBegun()) {
                throw none;
            }
            return Optional.empty();
        }
    }

    /** A file that lacks a reply to the server's pings, or a server short of CPU, harms honest bots in any check. */
    private void requireHonestPlayLasts(long nanos, boolean exited) {
        Round control = new Round(thread, server, Transcript.NONE, null, this::begin);
        Finding found = playIfUp(control, round -> {
                    round.act("three bots played by the file");
                    round.third(true).wander();
                    round.pause(nanos);
                    // Without a third that leaves, which is a check of its own.
                    throw new Round.Over(Finding.PASSED);
                })
                .orElse(Finding.PASSED);
        if (found.kind() == Finding.Kind.HARMED && (control.exited || !exited)) {
            throw new NoVerdictException(
                    "honest play fails by itself: " + found.actual()
                            + ". Either the file lacks something, such as a reply to a ping, or the server is faulty or short of CPU");
        }
    }
}
