package dev.tickwire.bots.internal.game.file;

import dev.tickwire.bots.GameMessage;
import dev.tickwire.bots.Pose;
import dev.tickwire.bots.driver.ActionFailure;
import dev.tickwire.bots.driver.FileRequest;
import dev.tickwire.bots.internal.game.file.codec.DecodeException;
import dev.tickwire.bots.internal.game.file.codec.Values;
import dev.tickwire.bots.internal.game.file.model.DialectFile;
import dev.tickwire.bots.internal.game.file.model.StateRule;
import dev.tickwire.bots.internal.game.file.value.Template;
import dev.tickwire.bots.internal.game.file.value.Variables;
import dev.tickwire.bots.internal.measure.KeptMessage;
import dev.tickwire.bots.internal.measure.RunClock;
import dev.tickwire.bots.internal.spi.GameBot;
import dev.tickwire.bots.internal.spi.Host;
import dev.tickwire.bots.internal.spi.Refusal;
import dev.tickwire.bots.internal.spi.RoomRequest;
import dev.tickwire.bots.internal.spi.Session;
import dev.tickwire.bots.internal.transport.Link;
import dev.tickwire.bots.internal.world.Observations;
import dev.tickwire.bots.internal.world.Subject;
import dev.tickwire.bots.internal.world.View;
import dev.tickwire.bots.internal.world.Visit;
import dev.tickwire.bots.internal.world.World;
import dev.tickwire.bots.internal.world.WorldTraits;
import dev.tickwire.reports.load.Delay;
import io.netty.buffer.ByteBuf;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Plays a game from a file for one connection: hands each message to the rules that match it. */
final class FileSession implements Session {
    private static final long HANDSHAKE_PATIENCE = 10 * RunClock.SECOND;
    private static final long BETWEEN_CHECKS = 250 * RunClock.MILLISECOND;
    private static final String STAYED_DEAD =
            "Some bots were missing from their own view for over 10 s, as dead players are, and were not measured then. If they must ask to respawn, give the dialect file a reply that does.";
    private static final String RECOUNTED =
            "The server's acks began again and counted on by themselves, so they are not the $seq of any input. Remove ack and ownAck from the dialect file, and inputs are timed by position or by turns.";

    private final Host host;
    private final FileGame game;
    private final FileServer server;
    private final DialectFile file;
    private final Trace trace;
    private final BotVariables variables;
    private final Channel channel;
    private final Inputs inputs;
    private final Steps joining;
    private final Steps leaving;
    private final Actions actions;
    private final FileRules rules;

    /** The steps of the join or the leave that was begun last, until they are over. */
    private @Nullable Steps steps;

    private View view;
    private @Nullable Visit visit;
    private @Nullable Subject subject;
    private @Nullable FileBot bot;
    private boolean askedToJoin;
    private boolean routine;

    /** The first message since the last update that no rule took, and when it came. */
    private @Nullable Message unmatched;

    private long unmatchedAt;
    private long nextCheck;
    private long now;

    FileSession(Host host, FileGame game, FileServer server, MessageCache cache, Trace trace) {
        this.host = host;
        this.game = game;
        this.server = server;
        this.trace = trace;
        file = game.file();
        variables = new BotVariables(host, game);
        channel = new Channel(host, file, variables, cache, trace, this::handle);
        inputs = new Inputs(file, this);
        joining = new Steps(file.join(), this, host);
        leaving = new Steps(file.leave(), this, host);
        actions = new Actions(this, host);
        rules = new FileRules(this, host, game, server.world(), channel);
        view = new View(server.world(), host);
    }

    BotVariables variables() {
        return variables;
    }

    Variables variablesForStep(long number) {
        return variables.forStep(number, () -> view.anyOther(host.random()));
    }

    Trace trace() {
        return trace;
    }

    boolean hasActionsToDo() {
        return bot != null && bot.hasActionsToDo();
    }

    void send(Template template, Variables values) {
        try {
            Object value = trace.sending(template, template.render(values));
            trace.sent(value);
            channel.send(value);
        } catch (IllegalArgumentException wrong) {
            throw FileFault.of(template.source(), wrong);
        }
    }

    @Override
    public void connect() {
        channel.connect();
    }

    @Override
    public void opened() {
        channel.opened(host.now());
    }

    @Override
    public boolean received(ByteBuf payload, boolean text, long now) {
        this.now = now;
        routine = false;
        try {
            channel.received(payload, text, now);
        } catch (DecodeException | View.TooManyPlayers wrong) {
            host.ended(Link.MALFORMED, String.valueOf(wrong.getMessage()));
        }
        return routine;
    }

    @Override
    public Optional<String> describe(KeptMessage message) {
        return channel.describe(message);
    }

    @Override
    public long patience() {
        return channel.isReady() ? RunClock.NEVER : HANDSHAKE_PATIENCE;
    }

    @Override
    public void join(RoomRequest request) {
        askedToJoin = true;
        variables.setRoom(request.name());
        steps = joining;
        joining.start(this::joined, why -> host.refused(new Refusal("", why, Refusal.Kind.OTHER)));
    }

    @Override
    public void leave() {
        channel.expectUpdates(false, host.now());
        steps = leaving;
        leaving.start(() -> host.leftRoom("left", ""), why -> {
            host.failed("leave", why);
            host.leftRoom("left", "");
        });
    }

    @Override
    public boolean leavesBeforeClosing() {
        return !file.leave().isEmpty();
    }

    @Override
    public boolean isMissedWhenGone() {
        return subject != null
                && !subject.isHidden()
                && server.world().traits().leavers() != WorldTraits.Leavers.UNCHECKED;
    }

    @Override
    public void closing() {
        if (channel.isReady() && visit != null && (leaving.isRunning() || !host.isLeaving())) {
            leaving.sendWithoutWaiting();
        }
        joining.stop();
        channel.close();
        view.close(host.now());
    }

    @Override
    public GameBot newBot() {
        bot = new FileBot(host, Objects.requireNonNull(visit), game, actions);
        if (!trace.equals(Trace.NONE)) {
            bot.doAllActions();
        }
        return bot;
    }

    @Override
    public boolean input(long seq, Pose pose) {
        return inputs.send(seq);
    }

    @Override
    public boolean timesInput(long now) {
        Visit playing = Objects.requireNonNull(visit);
        return subject != null
                ? subject.sent(playing.pose(), now)
                : server.world().timing() == World.Timing.BY_SESSION;
    }

    @Override
    public CompletableFuture<Void> request(Object request) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        if (request instanceof FileRequest.Action named) {
            if (!actions.start(game.action(named.name()), host.now(), done)) {
                throw ActionFailure.because("the action needs $other, and the bot sees no other player");
            }
            return done;
        } else if (request instanceof FileRequest.Template template) {
            send(game.snippets().template(template.yaml()), variablesForStep(1));
        } else {
            channel.send(Values.copy(((FileRequest.Value) request).value()));
        }
        done.complete(null);
        return done;
    }

    @Override
    public void step(long due, long now) {
        Steps running = runningSteps();
        if (running != null) {
            running.step(now);
        }
        if (bot != null) {
            bot.step(due);
        }
        actions.step(now);
        view.step(now);
        if (now >= nextCheck) {
            nextCheck = now + BETWEEN_CHECKS;
            check(now);
        }
    }

    @Override
    public Object playerId(Visit visit) {
        return Objects.requireNonNullElse(variables.get("me"), visit.presence().id());
    }

    @Override
    public boolean isAnswered() {
        return actions.isAnswered();
    }

    @Override
    public boolean hasDoubtsFrom(long time) {
        return !actions.isAnswered() || view.hasDoubtsFrom(time, host.now());
    }

    @Override
    public void giveUp(long now) {
        actions.giveUp(now);
        view.finish(now);
    }

    @Override
    public void visitEnded() {
        if (visit != null && !trace.equals(Trace.NONE)) {
            Delay delays = visit.inputs().samples().toDelay();
            trace.answeredAfter(
                    delays.raw().count() == 0
                            ? RunClock.NEVER
                            : Math.round(delays.net().percentile(0) * 1e6));
        }
        giveUp(host.now());
        view.close(host.now());
        view = new View(server.world(), host);
        channel.expectUpdates(false, host.now());
        visit = null;
        subject = null;
        bot = null;
    }

    @Override
    public void observe(Observations all) {
        view.observe(all, host.now());
    }

    private void check(long now) {
        channel.step(now);
        if (visit != null && visit.inputs().acksAreRecounted()) {
            host.thread().incidents().invalid(RECOUNTED);
        }
        if (subject != null && subject.isLongHidden(now)) {
            host.thread().incidents().note(STAYED_DEAD);
        }
        if (subject != null && unmatched != null && !host.isLeaving()) {
            server.noteIfUpdatesStopped(host, unmatched, now - unmatchedAt);
        }
    }

    private @Nullable Steps runningSteps() {
        if (steps != null && !steps.isRunning()) {
            steps = null;
        }
        return steps;
    }

    private void joined() {
        // The engine needs an id that is unique and lasts. The server's is neither, and only the view uses it.
        Visit entered = host.joined(
                Values.text(variables.get("room")),
                host.serial(),
                variables.pose().position());
        visit = entered;
        variables.seq = 0;
        variables.follow(entered.pose(), this::placed, this::renamed);
        inputs.forgetSent();
        channel.expectUpdates(true, host.now());
        Optional.ofNullable(variables.get("me")).ifPresent(this::renamed);
    }

    private void placed() {
        if (bot != null && visit != null) {
            bot.placed();
        }
    }

    private void renamed(Object id) {
        if (visit == null || !Message.isId(id) || file.state().stream().noneMatch(StateRule::readsPlayers)) {
            return;
        }
        if (subject == null) {
            subject = view.join(visit, host.account().name(), id, host.allowance(), host.now());
        } else {
            view.rename(id, host.now());
        }
    }

    /** Steps and replies come first, since they may save the id that the same message lists. */
    private void handle(Message message) {
        Object value = message.value;
        Steps running = runningSteps();
        boolean taken = running != null ? running.take(message) : !askedToJoin && joining.keepIfWanted(message);
        boolean plain = message.isPlainUpdate;
        taken |= !plain && rules.reply(value);
        taken |= actions.take(value);
        boolean state = rules.readState(message, view, visit, now);
        taken |= !plain && rules.readLeavers(value, view, now);
        Optional<String> error = plain ? Optional.empty() : rules.reason(file.errors(), "errors", value);
        Optional<String> end = plain ? Optional.empty() : rules.reason(file.ends(), "ends", value);
        trace.received(message, variables);
        routine = state && !taken;
        message.isPlainUpdate = plain || (routine && error.isEmpty() && end.isEmpty() && game.matchesAlike());
        if (host.isAwaited(GameMessage.class)) {
            // Updates would soon push all else out of the script's inbox.
            host.offer(game.snippets().wrap(value, variables), !state || taken);
        }
        if (end.isPresent() && !host.isLeaving()) {
            host.ended("ended", end.get());
        } else if (error.isPresent()) {
            joining.stop();
            host.refused(new Refusal("", error.get(), Refusal.Kind.OTHER));
        } else if (!taken && !state && end.isEmpty() && visit != null) {
            visit.recorder().count(FileGame.UNMATCHED, 1, now);
            unmatchedAt = unmatched == null ? now : unmatchedAt;
            unmatched = unmatched == null ? message : unmatched;
        } else if (state) {
            unmatched = null;
        }
    }
}
