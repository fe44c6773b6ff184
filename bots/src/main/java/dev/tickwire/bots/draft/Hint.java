package dev.tickwire.bots.draft;

import java.util.Locale;
import java.util.regex.Pattern;

/** What a name suggests. It decides only where the traffic leaves a choice, and what must be kept out of the file. */
enum Hint {
    KIND(
            "^(t|e|m|op|type|kind|event|ev|evt|cmd|command|action|msg|message|method|packet|opcode|(op|msg|message|packet|event) (code|type))$"),
    ID("\\b(id|uid|pid|sid|eid|uuid|guid|playerid|userid|you|me|self)$"),
    NAME("\\b(name|nick|nickname|username|user|login|handle|alias|player)$"),
    ROOM("\\b(room|lobby|channel|world|match|arena|party|zone|game (id|code|name))"),
    PASSWORD("pass|pwd|\\bpw\\b|\\bpin\\b|\\botp\\b"),
    EMAIL("mail"),
    TOKEN("token|auth|jwt|secret|ticket|session|bearer|credential|signature|\\bsig\\b|api ?key|csrf|xsrf|cookie"),
    DEVICE("\\b(id|uid|uuid|guid|key|device|guest|nonce|salt)$"),
    SETTING(
            "\\b(v|ver|version|protocol|build|mode|skin|colou?r|region|lang|language|locale|team|class|role|character|hero|"
                    + "platform|encoding|format|type|vsn|difficulty|width|height|magic|status|state|weapon|item|slot)$"),
    LOGIN("log ?in|auth|session|sign ?(in|up)|guest|register|token|ticket|matchmak"),
    ANALYTICS("collect|track|analytic|telemetr|beacon|metric|\\bstats?\\b|\\b(events?|logs?|ads?)\\b|pixel|sentry"),
    PLAYERS("player|other|peer|user|client|avatar|enem"),
    ACK("ack|seq|input|processed"),
    CHAT("chat|say|text|\\b(msg|message)$"),
    PING("ping|pong|heartbeat|keep ?alive"),
    ERROR("^(err|error)\\b|\\berror$"),
    LEAVE("leave|left|quit|bye|exit|disconnect|logout"),
    HEALTH("^(hp|health|hit ?points|lives|life|alive|is alive|dead|is dead)$"),
    DEATH("\\b(dead|death|died?|killed|rip|game ?over)$"),
    UP("^(is |move |key )?(up|w|forward|north|arrow up)$"),
    DOWN("^(is |move |key )?(down|s|back|backward|south|arrow down)$"),
    LEFT("^(is |move |key )?(left|a|west|arrow left)$"),
    RIGHT("^(is |move |key )?(right|d|east|arrow right)$");

    private static final Pattern BETWEEN_WORDS = Pattern.compile("(?<=[a-z])(?=[A-Z])|[^A-Za-z]+");
    private static final Pattern WORD =
            Pattern.compile("(?=.{1,42}$)[A-Za-z_$@][A-Za-z_$:./ -]*+(?:\\d{1,2}|\\d[a-z_:.-]++\\d?|\\d[A-Z_]++)?");
    private static final Pattern RANDOM_CASE =
            Pattern.compile("[a-z][A-Z]{2}.*[a-z][A-Z]|(?:[a-z][A-Z][a-z]?){3}(?![a-z])");

    private final Pattern pattern;

    Hint(String regex) {
        pattern = Pattern.compile(regex);
    }

    boolean fits(String name) {
        return pattern.matcher(words(name)).find();
    }

    /** Spells {@code playerId} and {@code PLAYER_ID} as {@code player id}. */
    static String words(String name) {
        return BETWEEN_WORDS.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
    }

    /** Whether a programmer may have typed this, as opposed to an id or a token. */
    static boolean isWord(String text) {
        return text.length() <= 3
                || (WORD.matcher(text).matches() && !RANDOM_CASE.matcher(text).find());
    }
}
