package dev.tickwire.bots.internal.game.file;

import dev.tickwire.bots.internal.game.file.codec.Json;
import dev.tickwire.bots.internal.game.file.model.DialectFile;
import dev.tickwire.bots.internal.game.file.model.LeftRule;
import dev.tickwire.bots.internal.game.file.model.ReasonRule;
import dev.tickwire.bots.internal.game.file.model.Reply;
import dev.tickwire.bots.internal.game.file.model.StateRule;
import dev.tickwire.bots.internal.game.file.value.ValuePath;
import dev.tickwire.bots.internal.spi.Host;
import dev.tickwire.bots.internal.world.Sightings;
import dev.tickwire.bots.internal.world.View;
import dev.tickwire.bots.internal.world.Visit;
import dev.tickwire.bots.internal.world.World;
import dev.tickwire.common.Secrets;
import dev.tickwire.common.Text;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies a file's {@code replies}, {@code state}, {@code left}, {@code errors} and {@code ends} to one bot's messages. */
final class FileRules {
    private static final int LONGEST_REASON = 300;

    private final FileSession session;
    private final Host host;
    private final FileGame game;
    private final World world;
    private final DialectFile file;
    private final Trace trace;
    private final BotVariables variables;
    private final Channel channel;
    private boolean knowsAckWidth;

    FileRules(FileSession session, Host host, FileGame game, World world, Channel channel) {
        this.session = session;
        this.host = host;
        this.game = game;
        this.world = world;
        this.channel = channel;
        file = game.file();
        trace = session.trace();
        variables = session.variables();
    }

    /** This and the next two return whether any rule matched. */
    boolean reply(@Nullable Object value) {
        boolean taken = false;
        for (int index = 0; index < file.replies().size(); index++) {
            Reply reply = file.replies().get(index);
            if (reply.match().matches(value, variables)) {
                taken = true;
                trace.takenBy("reply", reply.line());
                variables
                        .save(reply.saves(), value, variables)
                        .ifPresent(save -> host.failed("reply", Steps.whyNothing(save, value, Secrets.ALL::hide)));
                if (reply.send() != null
                        && reply.send().variables().stream().allMatch(name -> variables.get(name) != null)) {
                    session.send(reply.send(), variables);
                }
            }
        }
        return taken;
    }

    boolean readState(Message message, View view, @Nullable Visit visit, long now) {
        boolean taken = false;
        List<StateRule> rules = file.state();
        for (int index = 0; index < rules.size(); index++) {
            StateRule rule = rules.get(index);
            if (rule.match().matches(message.value, variables)) {
                taken = true;
                trace.takenBy("state", rule.line());
                if (!knowsAckWidth && visit != null) {
                    learnAckWidth(rule, visit);
                }
                Sightings players = rule.readsPlayers() ? message.players(rules, index) : null;
                if (players != null) {
                    view.update(players, now);
                } else if (visit != null && visit.subject() == null && file.tickRate() > 0) {
                    visit.sawSnapshot(now);
                }
                long ack = rule.ownAck() == null
                        ? Sightings.NO_ACK
                        : Numbers.ack(rule.ownAck().read(message.value));
                if (ack != Sightings.NO_ACK && visit != null && visit.inputs().acked(ack, now)) {
                    world.sawInput();
                }
            }
        }
        return taken;
    }

    /** Some servers describe their messages only when they run, so this waits for one. */
    private void learnAckWidth(StateRule rule, Visit visit) {
        Optional<ValuePath> path = Optional.ofNullable(rule.ack() != null ? rule.ack() : rule.ownAck());
        visit.inputs()
                .wrapAcksAt(Math.min(
                        game.sentSeqBits(),
                        path.flatMap(ValuePath::lastKey)
                                .map(channel::receivedBits)
                                .orElse(Long.SIZE)));
        knowsAckWidth = path.isPresent() && world.inputsShow();
    }

    boolean readLeavers(@Nullable Object value, View view, long now) {
        boolean taken = false;
        for (int index = 0; index < file.left().size(); index++) {
            LeftRule rule = file.left().get(index);
            if (rule.match().matches(value, variables)) {
                taken = true;
                trace.takenBy("left", rule.line());
                leavers(rule, value).forEach(id -> view.left(id, now));
            }
        }
        return taken;
    }

    /** Returns the ids in a message that matches the rule. It may give one, or a list. */
    static Stream<?> leavers(LeftRule rule, @Nullable Object value) {
        Object ids = rule.id().read(value);
        return (ids instanceof List<?> list ? list : Collections.singletonList(ids))
                .stream().filter(Message::isId);
    }

    /** Returns the reason that the first matching rule gives. */
    Optional<String> reason(List<ReasonRule> rules, String kind, @Nullable Object value) {
        for (int index = 0; index < rules.size(); index++) {
            ReasonRule rule = rules.get(index);
            if (rule.match().matches(value, variables)) {
                trace.takenBy(kind, rule.line());
                if (rule.retryAfterMs() != null && rule.retryAfterMs().read(value) instanceof Number ms) {
                    host.retryAfter(Duration.ofMillis(ms.longValue()));
                }
                Object reason = rule.reason() == null ? null : rule.reason().read(value);
                return Optional.of(
                        reason instanceof String text
                                ? Text.cut(Secrets.ALL.hide(text), LONGEST_REASON)
                                : Json.show(reason == null ? value : reason, LONGEST_REASON, Secrets.ALL::hide));
            }
        }
        return Optional.empty();
    }
}
