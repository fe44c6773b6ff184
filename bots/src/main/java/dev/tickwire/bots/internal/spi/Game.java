package dev.tickwire.bots.internal.spi;

import dev.tickwire.bots.Ability;
import dev.tickwire.bots.Group;
import dev.tickwire.reports.load.Measure;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A game's protocol and rules, as the engine needs them. There is one for each run. */
public interface Game {
    String name();

    Set<Ability> abilities();

    /** Returns the inputs that a bot sends each second. */
    int rate();

    /** Returns what tells this game from another of the same name, so that shards of different ones are not merged. */
    default String fingerprint() {
        return name();
    }

    /** Tells whether the first bot of a room must be in it before the others ask. */
    default boolean opensRooms() {
        return true;
    }

    /** Returns the measures that a gate may name. */
    default List<Measure> measures() {
        return Measure.builtIn();
    }

    /** Returns the names of what the game's sessions count. */
    default Set<String> counters() {
        return Set.of();
    }

    /** Throws {@link BadInputException} if the plan cannot play this game. A script may supply what the plan lacks. */
    default void check(List<Group> groups, boolean scriptSupplies) {}

    /** Throws {@link BadInputException} if a script's request could never be made. */
    default void willRequest(Object request) {}

    /** Returns the measures that this game cannot give, each with the reason. It may learn of more in {@link #probe}. */
    Map<Measure, String> absentMeasures();

    /** Tells whether the game's own actions may give a built-in measure that no behaviour does. */
    default boolean mayTimeByItself(Measure measure) {
        return true;
    }

    /** Refuses as wrong usage a code with which no connection of this game can end. */
    default void requireDisconnectCode(String code) {}

    /** Talks to an idle server. Throws {@link NoVerdictException} if the bots cannot play on it. */
    GameServer probe(Prober prober);

    /** Returns a name for a bot that has no account. {@code serial} is unique in the run. */
    default String inventName(Group group, long serial) {
        return group.name().replaceFirst("(?s)(.{15}).+", "$1").strip() + "-" + serial;
    }

    /** Returns what a rule that this game's checks report asks for. */
    String ruleText(String rule);
}
