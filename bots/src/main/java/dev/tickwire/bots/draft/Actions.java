package dev.tickwire.bots.draft;

import dev.tickwire.reports.load.Measure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out {@code actions}, {@code replies}, {@code errors} and {@code leave}, from the messages that are left. */
final class Actions {
    private static final int MOST_ACTIONS = 20;

    private final Map<String, DraftText.Item> actions = new LinkedHashMap<>();
    private final List<DraftText.Item> replies = new ArrayList<>();
    private final List<DraftText.Item> leave = new ArrayList<>();
    private final List<Kind> kinds;
    private final Sends sends;
    private final Origins origins;

    Actions(List<Kind> kinds, Sends sends, Origins origins) {
        this.kinds = kinds;
        this.sends = sends;
        this.origins = origins;
    }

    void reply(Kind reply, Kind cause) {
        Map<FieldPath, Object> fields = sends.fields(reply, "$seq");
        fields.replaceAll((field, template) -> template.equals("$text") ? "$name" : template);
        Object carrier = new Object();
        Exchanges.echoes(cause, reply).forEach((here, there) -> fields.put(here, "$" + origins.save(carrier, there)));
        replies.add(new DraftText.Item(
                DraftText.keys(
                        "match",
                        cause.pattern(),
                        "save",
                        origins.saves(carrier),
                        "send",
                        sends.template(reply, fields)),
                "Guess: the client answered this at once, " + times(reply.count()) + "."));
    }

    void addReplies(List<DraftText.Item> further) {
        replies.addAll(further);
    }

    void other(Kind kind, List<Kind> answers, List<Message> all, @Nullable String ownId) {
        Map<FieldPath, Object> fields = sends.fields(kind, "$n");
        double end = all.get(all.size() - 1).time();
        boolean isLast = kind.count() == 1
                && kinds.stream()
                        .noneMatch(other ->
                                other.sent() && other.after(kind.first()).isPresent());
        if (Hint.LEAVE.fits(kind.name())
                ? kind.count() == 1
                : isLast && end - kind.first().time() < 0.2 && !fields.containsValue("$text")) {
            leave.add(new DraftText.Item(
                    DraftText.keys("send", sends.template(kind, fields)), "Guess: the client's last message."));
        } else if (actions.size() < MOST_ACTIONS) {
            double seconds = kind.count() > 2
                    ? Series.range(kind.times()) / (kind.count() - 1)
                    : (end - all.get(0).time()) / kind.count();
            String every =
                    seconds >= 0.95 ? Math.round(seconds) + "s" : Math.max(20, 10 * Math.round(100 * seconds)) + "ms";
            Object until = Exchanges.answer(kind, fields, answers, ownId).orElse(null);
            actions.put(
                    name(kind),
                    new DraftText.Item(
                            DraftText.keys("every", every, "send", sends.template(kind, fields), "until", until),
                            "Guess: sent " + times(kind.count())
                                    + (until == null ? ", with no clear answer." : ", and answered each time.")));
        }
    }

    void write(DraftText text) {
        text.named("actions", actions);
        text.list("replies", replies);
        text.list(
                "errors",
                kinds.stream()
                        .filter(kind -> !kind.sent() && !kind.marks.isEmpty() && Hint.ERROR.fits(kind.name()))
                        .map(kind -> new DraftText.Item(
                                DraftText.keys(
                                        "match",
                                        kind.pattern(),
                                        "reason",
                                        kind.fields().stream()
                                                .filter(field -> Origins.isPlain(field)
                                                        && field.read(kind.typical()) instanceof String)
                                                .findFirst()
                                                .orElse(null)),
                                "Guess, from its name."))
                        .toList());
        text.list("leave", leave);
    }

    private String name(Kind kind) {
        String name = Origins.identifier(kind.name(), "action");
        String free = name;
        for (int i = 2; !isFree(free); i++) {
            free = name + i;
        }
        return free;
    }

    private boolean isFree(String name) {
        return (Measure.isFree(name) || name.equals("chat") || name.equals("ping"))
                && actions.keySet().stream().noneMatch(name::equalsIgnoreCase);
    }

    private static String times(int count) {
        return count == 1 ? "once" : count + " times";
    }
}
