package dev.tickwire.bots.internal.engine;

import dev.tickwire.bots.Account;
import dev.tickwire.bots.Group;
import dev.tickwire.bots.LoadPlan;
import dev.tickwire.bots.Misconduct;
import dev.tickwire.bots.driver.Player;
import dev.tickwire.bots.internal.measure.Incidents;
import dev.tickwire.bots.internal.measure.Reporter;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.bots.internal.spi.Game;
import dev.tickwire.bots.internal.transport.Loop;
import dev.tickwire.bots.internal.transport.Transport;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * All the bots of one run. It has threads of its own, and the bots of a small room share one of them. Whoever
 * drives it, Gatling or a plain loop, only says what each {@link Player} does next.
 */
public final class Swarm {
    /** One thread carries thousands of bots, and every further one costs wake-ups of its own. */
    private static final int PLAYERS_FOR_ANOTHER_THREAD = 600;

    /** In a room of this size a bot has so much to read that it costs about twice as much. */
    private static final int ROOM_OF_DOUBLE_COST = 400;

    private final Transport transport;
    private final RunState run;
    private final List<Target> targets;
    private final List<PlayerThread> threads;
    private final Assigner assigner;

    private final Placement placement;
    private final AtomicInteger offenders = new AtomicInteger();

    /** Starts the run's clock. */
    public Swarm(Placement placement, Game game, List<Target> targets, RunState.Script script, Transport transport) {
        this.transport = transport;
        this.targets = targets;
        LoadPlan plan = placement.plan();
        int work = placement.groups().stream()
                .mapToInt(group -> placement.playersOf(group)
                        * (1 + Math.min(placement.roomSize(group), plan.players()) / ROOM_OF_DOUBLE_COST))
                .sum();
        int count = transport.loopsFor(1 + work / PLAYERS_FOR_ANOTHER_THREAD);
        List<Loop> loops = Stream.generate(transport::newLoop).limit(count).toList();
        run = new RunState(plan, game, script, new RunClock(transport::nanoTime, plan.intoHold(0), plan.duration()));
        threads = loops.stream()
                .map(loop -> new PlayerThread(loop, run, placement.players() / count))
                .toList();
        assigner = new Assigner(placement, targets, threads);

        this.placement = placement;
    }

    /** Gives a new player its place. Any thread may ask. */
    public Player newPlayer(Group group) {
        return new BotPlayer(run, assigner, assigner.take(group));
    }

    /** Sets a hostile client on one of the servers, and completes when it has been ended. Any thread may ask. */
    public CompletableFuture<Void> misbehave(Misconduct misconduct) {
        int number = offenders.getAndIncrement();
        String auth =
                run.plan.accounts().stream().findFirst().map(Account::auth).orElse(null);
        // Without the account's key, which would put its honest owner out of a persistent world.
        Account account = Assigner.withLogin(new Account(misconduct + " " + (number + 1), null, auth), run.plan);
        return targets.get(number % targets.size())
                .server()
                .misbehave(misconduct, account, placement.groups().get(0), threads.get(number % threads.size()));
    }

    /** Tells whether other shards have players in some of these bots' rooms. */
    public boolean sharesRooms() {
        return placement.groups().stream().anyMatch(placement::sharesRooms);
    }

    public boolean reconnects() {
        return placement.groups().stream().anyMatch(group -> group.reconnects().orElse(false));
    }

    public RunClock clock() {
        return run.clock;
    }

    public Incidents incidents() {
        return run.incidents;
    }

    /** Has the bot of this name report something, on its own thread. */
    public void report(String name, Consumer<Reporter> report) {
        AtomicBoolean found = new AtomicBoolean();
        eachThread(thread -> thread.players().stream()
                .filter(player -> player.account().name().equals(name))
                .findFirst()
                .filter(player -> !found.getAndSet(true))
                .ifPresent(player -> report.accept(player.reporter())));
        if (!found.get()) {
            report.accept(Reporter.named(name));
        }
    }

    public boolean isOver() {
        return run.over;
    }

    /** Ends every player's wait. What the bots see from now on is no part of the test. */
    public void end() {
        run.over = true;
    }

    /** Returns how many of the planned places have had a player in the hold, or just before it. */
    public int placesUsed() {
        return assigner.placesUsed();
    }

    /** Returns how many players have been dropped, and are on their way back. */
    public long away() {
        return onThreads(thread ->
                        thread.players().stream().filter(BotPlayer::isAway).count())
                .stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    public boolean hasPlayers() {
        return onThreads(thread -> thread.players().isEmpty()).contains(false);
    }

    /** Closes every bot. */
    public void close() {
        eachThread(thread -> {
            List.copyOf(thread.players()).forEach(BotPlayer::retire);
            thread.wheel().stop();
        });
    }

    /** Runs {@code task} on each thread, one after another, and waits for the results. */
    public <T> List<T> onThreads(Function<PlayerThread, T> task) {
        return threads.stream()
                .map(thread -> transport.await(CompletableFuture.supplyAsync(() -> task.apply(thread), thread.loop())))
                .toList();
    }

    public void eachThread(Consumer<PlayerThread> task) {
        threads.forEach(
                thread -> transport.await(CompletableFuture.runAsync(() -> task.accept(thread), thread.loop())));
    }
}
