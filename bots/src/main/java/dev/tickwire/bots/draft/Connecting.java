package dev.tickwire.bots.draft;

import static java.util.Objects.requireNonNull;

import dev.tickwire.bots.internal.game.file.codec.Json;
import dev.tickwire.bots.internal.game.recording.Entry;
import dev.tickwire.bots.internal.game.recording.Polling;
import dev.tickwire.protocol.Endpoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out {@code login} and {@code connect}. A request is kept only if the game's socket depends on it. */
final class Connecting {
    private static final Pattern MATCHMAKING =
            Pattern.compile("(.*)/matchmake/(joinOrCreate|create|join|joinById)/([^/]+)");
    private static final Pattern OWN_HEADER =
            Pattern.compile("(?i)authorization|api-?key|x-(?!requested-with|client-data|forwarded).*");
    private static final Set<String> CODEC_PARAMETERS =
            Set.of("EIO", "transport", "sid", "t", "sessionId", "reconnectionToken");
    private static final int MOST_STEPS = 20;

    private final Entry socket;
    private final Format format;
    private final Origins origins;
    private final UrlTemplates urls;
    private final List<Entry> before;

    /** Those of them that may be a part of the login. */
    private final List<Entry> earlier;

    private final @Nullable Entry matchmaking;
    private final boolean hasCredentials;
    private final Map<String, Object> connect = new LinkedHashMap<>();
    private final Map<Entry, Map<String, Object>> steps = new HashMap<>();
    private final Set<String> cookies = new HashSet<>();
    private String connectComment = "";

    Connecting(Entry socket, Format format, List<Entry> requests, Origins origins) {
        this.socket = socket;
        this.format = format;
        this.origins = origins;
        urls = new UrlTemplates(origins);
        before = requests.stream()
                .filter(request -> request.start <= socket.start && request.status >= 200 && request.status < 400)
                .filter(request -> Set.of("GET", "POST").contains(request.method) && !Polling.is(request))
                .toList();
        String place = format.codec().equals(Format.COLYSEUS) ? socket.query().get("sessionId") : null;
        matchmaking = before.stream()
                .filter(request -> place != null
                        && request.response.body.contains(place)
                        && MATCHMAKING.matcher(request.path()).matches())
                .findFirst()
                .orElse(null);
        earlier = before.stream()
                // Matchmaking for another socket would make each bot reserve a second place.
                .filter(request -> matchmaking == null
                        || !MATCHMAKING.matcher(request.path()).matches())
                .filter(request -> !isAnalytics(request) && mayBeLogin(request))
                .toList();
        hasCredentials = Stream.concat(requests.stream(), Stream.of(socket))
                .anyMatch(entry -> !(entry.request.header("Authorization")
                                + entry.request.header("Cookie")
                                + entry.response.header("Set-Cookie"))
                        .isEmpty());
        before.stream()
                .filter(Connecting::isAnalytics)
                .forEach(request -> FieldPath.leaves(answer(request)).values().forEach(leaf -> {
                    if (leaf instanceof String visitor && !Hint.isWord(visitor)) {
                        origins.bind(visitor, "${name}-$nonce");
                    }
                }));
        for (Entry request : earlier) {
            String asked = request.url + request.request.body;
            origins.offer(
                    request, request.start, answer(request), value -> value.length() > 2 && asked.contains(value));
        }
    }

    /** Goes through the logins first, so that a name or a password is known by the key that it has there. */
    void begin() {
        earlier.stream().filter(this::isPlainlyLogin).limit(MOST_STEPS).forEach(this::include);
        Traffic traffic = format.traffic();
        switch (format.codec()) {
            case Format.SOCKET_IO -> socketIo(requireNonNull(traffic));
            case Format.COLYSEUS -> colyseus();
            default -> address(socket.path(), "/", Set.of());
        }
        if (socket.endpoint().webSocket()) {
            Map<String, Object> headers = headers(socket);
            if (matchmaking != null) {
                headers.putAll(headers(matchmaking));
            }
            String origin = socket.request.header("Origin");
            if (origin.matches("https?://[\\w.:\\[\\]-]+")) {
                headers.put("Origin", origin);
            }
            connect.putAll(DraftText.keys("headers", headers, "subprotocol", urls.subprotocol(socket)));
        }
    }

    /** Adds the requests whose answers have been used, and those that they need in turn. */
    void finish() {
        for (int i = earlier.size() - 1; i >= 0 && steps.size() < MOST_STEPS; i--) {
            Entry request = earlier.get(i);
            if (!origins.saves(request).isEmpty() || cookiesSet(request).anyMatch(cookies::contains)) {
                include(request);
            }
        }
        // Of several logins at one URL, the one whose answer was used is this socket's.
        List<String> used = steps.keySet().stream()
                .filter(step -> !origins.saves(step).isEmpty())
                .map(step -> step.method + step.url)
                .toList();
        steps.keySet().removeIf(step -> origins.saves(step).isEmpty() && used.contains(step.method + step.url));
        if (!hasCredentials) {
            guessBearer();
        }
    }

    /** The URL that goes with the file. */
    String url() {
        Endpoint base = base();
        return new Endpoint(base.host(), base.port(), base.secure(), base.webSocket(), "/", base.udp(), null)
                .toString();
    }

    void write(DraftText text) {
        List<DraftText.Item> login = new ArrayList<>();
        for (Entry request : earlier) {
            Map<String, Object> step = steps.get(request);
            if (step != null) {
                Map<String, Object> keys = DraftText.keys(request.method.toLowerCase(Locale.ROOT), target(request));
                keys.putAll(step);
                keys.putAll(DraftText.keys("save", origins.saves(request)));
                login.add(new DraftText.Item(
                        keys,
                        keys.containsKey("save")
                                ? "Guess: a part of its answer is needed later."
                                : "Guess: it signs the player in, or sets a cookie that is sent later."));
            }
        }
        text.list("login", login);
        Set<String> unknown = new HashSet<>(cookies);
        steps.keySet().forEach(step -> cookiesSet(step).forEach(unknown::remove));
        if (unknown.stream().anyMatch(Hint.TOKEN::fits)) {
            text.gap(
                    "the browser sent a session cookie that no recorded request set. Record again from before signing in, or add `Cookie: $auth` to connect.headers.");
        }
        text.block("connect", new DraftText.Item(connect, connectComment));
    }

    /** Other hosts, such as analytics, also hand out ids that come back. */
    private boolean mayBeLogin(Entry request) {
        Object answer = answer(request);
        return isGameHost(request)
                || Hint.PASSWORD.fits(request.request.body.length() < 2000 ? request.request.body : "")
                || Hint.LOGIN.fits(request.path())
                || FieldPath.leaves(answer).entrySet().stream()
                        .anyMatch(leaf -> leaf.getKey().key().matches("(?i).*(token|jwt|ticket)")
                                || (leaf.getValue() instanceof String url
                                        && url.startsWith("ws")
                                        && url.contains("://")
                                        && socket.url.startsWith(url)));
    }

    private static boolean isAnalytics(Entry request) {
        return Hint.ANALYTICS.fits(request.endpoint().host().replaceFirst("\\.[^.]+\\.[^.]+$|^[^.]+\\.[^.]+$", ""))
                || (Hint.ANALYTICS.fits(request.path())
                        && !Hint.words(request.path()).matches(".*(log in|login|auth|token).*"));
    }

    private boolean isGameHost(Entry request) {
        return request.endpoint().host().equalsIgnoreCase(socket.endpoint().host());
    }

    /** A HAR may lack the cookies and headers that would show that such a request matters. */
    private boolean isPlainlyLogin(Entry request) {
        boolean isSamePort = request.endpoint().port() == socket.endpoint().port();
        Object body = Objects.requireNonNullElse(Json.orNull(request.request.body), Entry.fields(request.request.body));
        boolean identifies = FieldPath.children(body).keySet().stream()
                .map(String::valueOf)
                .anyMatch(key -> Hint.PASSWORD.fits(key) || (Hint.NAME.fits(key) && isSamePort && !hasCredentials));
        return request.method.equals("POST")
                && isGameHost(request)
                && (identifies
                        || (Hint.LOGIN.fits(request.path())
                                && (isSamePort || !request.path().contains("session"))))
                && earlier.stream()
                        .noneMatch(later -> later.start > request.start
                                && later.method.equals("POST")
                                && later.url.equals(request.url));
    }

    private void include(Entry request) {
        if (steps.containsKey(request)) {
            return;
        }
        Object json = Json.orNull(request.request.body);
        boolean isForm = json == null && request.request.mimeType.contains("urlencoded");
        Object body = origins.template(isForm ? Entry.fields(request.request.body) : json, "", request.start, Map.of());
        Map<String, Object> step = DraftText.keys(
                "headers", headers(request), isForm ? "form" : "json", request.method.equals("POST") ? body : null);
        steps.put(request, step);
        target(request);
        // A queue is asked until its answer changes.
        before.stream()
                .filter(other -> other.start < request.start
                        && other.url.equals(request.url)
                        && other.method.equals(request.method))
                .findFirst()
                .flatMap(waiting -> FieldPath.children(answer(request)).entrySet().stream()
                        .filter(field -> field.getValue() instanceof Boolean
                                || (Hint.SETTING.fits(field.getKey().toString())
                                        && field.getValue() instanceof String word
                                        && Hint.isWord(word)))
                        .filter(field -> !field.getValue()
                                .equals(FieldPath.children(answer(waiting)).get(field.getKey())))
                        .findFirst())
                .ifPresent(field -> step.putAll(DraftText.keys(
                        "until", Map.of(field.getKey(), Origins.literal(field.getValue())), "resend", "500ms")));
    }

    /** Chrome's default export leaves Authorization out, so a token that is never seen again probably went there. */
    private void guessBearer() {
        String bearer = null;
        for (Entry request : earlier) {
            Map<String, Object> step = steps.get(request);
            if (step != null && bearer != null) {
                authorize(step, bearer);
            } else if (step != null) {
                bearer = FieldPath.leaves(answer(request)).entrySet().stream()
                        .filter(leaf -> leaf.getValue() instanceof String
                                && Origins.isPlain(leaf.getKey())
                                && leaf.getKey().key().matches("(?i)(access|auth|id)?_?token|jwt"))
                        .limit(1)
                        .filter(leaf -> !origins.saves(request).containsValue(leaf.getKey()))
                        .map(leaf -> "Bearer $" + origins.save(request, leaf.getKey()))
                        .findFirst()
                        .orElse(null);
            }
        }
        if (bearer != null && socket.endpoint().webSocket()) {
            authorize(connect, bearer);
            connectComment =
                    "Guess: the export has no Authorization headers, and the login's token appears nowhere else.";
        }
    }

    private static void authorize(Map<String, Object> keys, String bearer) {
        Map<Object, Object> headers = FieldPath.children(keys.get("headers"));
        headers.put("Authorization", bearer);
        keys.put("headers", headers);
    }

    private void socketIo(Traffic traffic) {
        address(socket.path(), "/socket.io/", CODEC_PARAMETERS);
        String namespace = String.valueOf(traffic.connect.get("namespace"));
        connect.putAll(DraftText.keys(
                "namespace",
                namespace.equals("/") ? null : urls.path(namespace, socket.start),
                "auth",
                origins.template(traffic.connect.get("auth"), "", socket.start, Map.of())));
    }

    private void colyseus() {
        Matcher asked = MATCHMAKING.matcher(matchmaking == null ? "" : matchmaking.path());
        if (matchmaking != null && asked.matches()) {
            String room = asked.group(3);
            String method = asked.group(2);
            // A room that existed only during the recording cannot be joined again, and each bot would create its own.
            if (method.equals("joinById")) {
                room = FieldPath.leaves(answer(matchmaking)).entrySet().stream()
                        .filter(leaf -> leaf.getKey().key().equals("name"))
                        .map(leaf -> String.valueOf(leaf.getValue()))
                        .findFirst()
                        .orElse("ROOM");
            }
            connectComment = method.equals("joinOrCreate")
                    ? ""
                    : "Guess: the client used " + method + ", but with joinOrCreate the bots find each other.";
            connect.putAll(DraftText.keys(
                    "path", asked.group(1).isEmpty() ? null : urls.path(asked.group(1), matchmaking.start),
                    "room", Origins.literal(room),
                    "options",
                            origins.template(Json.orNull(matchmaking.request.body), "", matchmaking.start, Map.of())));
            return;
        }
        connect.put("room", "ROOM");
        connectComment = "GAP: the recording has no matchmaking. Write the room's name.";
        for (Entry request : earlier) {
            FieldPath.leaves(answer(request)).forEach((path, leaf) -> {
                if (path.key().equals("sessionId")
                        && Objects.equals(leaf, socket.query().get("sessionId"))
                        && Origins.isPlain(path)) {
                    connect.put("reservation", "$" + origins.save(request, path.parent()));
                    connectComment = "Guess: the game's own matchmaking reserves the place, so `room` is not used.";
                }
            });
        }
    }

    private void address(String path, String usual, Set<String> notOurs) {
        Map.Entry<String, Integer> given =
                origins.startOf(socket.url, socket.start).orElse(null);
        if (given != null) {
            String[] rest = socket.url.substring(given.getValue()).split("\\?", 2);
            boolean inQuery = socket.url.substring(0, given.getValue()).contains("?");
            String query = rest.length > 1 ? urls.query(Entry.fields(rest[1]), notOurs, socket.start) : "";
            String after = inQuery
                    ? urls.query(Entry.fields(rest[0]), notOurs, socket.start).replace('?', '&')
                    : (rest[0].equals("/") && query.isEmpty() ? "" : urls.path(rest[0], socket.start)) + query;
            connect.put("url", after.isEmpty() ? given.getKey().replaceAll("[{}]", "") : given.getKey() + after);
        } else if (socket.endpoint().webSocket()) {
            String target = urls.path(path, socket.start) + urls.query(socket.query(), notOurs, socket.start);
            connect.putAll(DraftText.keys("path", target.equals(usual) ? null : target));
        }
    }

    /** Where matchmaking names the server, the user's URL is that of the matchmaking. */
    private Endpoint base() {
        Entry first = !connect.containsKey("url")
                ? null
                : earlier.stream().filter(steps::containsKey).findFirst().orElse(null);
        return (first != null ? first : matchmaking != null ? matchmaking : socket).endpoint();
    }

    private String target(Entry request) {
        Endpoint host = request.endpoint();
        String start = host.authority().equalsIgnoreCase(base().authority())
                ? ""
                : (host.secure() ? "https://" : "http://") + host.authority();
        return start
                + urls.path(request.path(), request.start)
                + urls.query(request.query(), Set.of("_", "t"), request.start);
    }

    private Map<String, Object> headers(Entry entry) {
        Map<String, Object> headers = new LinkedHashMap<>();
        entry.request.headers.forEach((name, value) -> {
            if (OWN_HEADER.matcher(name).matches()) {
                headers.put(name, origins.text(value, name, entry.start));
            }
        });
        if (entry.endpoint().login() != null) {
            headers.putIfAbsent(
                    "Authorization", origins.text("Basic " + entry.endpoint().login(), "Authorization", entry.start));
        }
        for (String cookie : entry.request.header("Cookie").split("[;\n] ?", -1)) {
            String[] parts = cookie.split("=", 2);
            boolean isSet =
                    earlier.stream().anyMatch(request -> cookiesSet(request).anyMatch(parts[0]::equals));
            // A page's script may have made the cookie from a login's answer.
            Optional<String> copied = isSet || parts.length < 2 || !Hint.isWord(parts[0])
                    ? Optional.empty()
                    : origins.fromServer(parts[1], parts[0], entry.start);
            copied.ifPresentOrElse(
                    value -> headers.merge("Cookie", parts[0] + "=" + value, (a, b) -> a + "; " + b),
                    () -> cookies.add(parts[0]));
        }
        return headers;
    }

    private static Stream<String> cookiesSet(Entry request) {
        return request.response
                .header("Set-Cookie")
                .lines()
                .filter(cookie -> cookie.contains("="))
                .map(cookie -> cookie.substring(0, cookie.indexOf('=')).strip());
    }

    private static @Nullable Object answer(Entry request) {
        return Json.orNull(request.response.body);
    }
}
