package dev.reckon.testkit;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.stream.Stream;

/** Converts users' classes with Reckon's own codec. It is found by name, because the engine's tests use this kit. */
final class Typed {
    private Typed() {}

    static String toJson(Object object) {
        return (String) call("toJson", object);
    }

    static <T> T fromJson(Json json, Class<T> type) {
        return type.cast(call("fromJson", json.toJson(), type));
    }

    /** Returns an object of a class with nothing but its {@code apiVersion} and {@code kind}. */
    static Json empty(Class<?> type) {
        return Json.parse(toJson(call("fromJson", "{}", type)));
    }

    private static Object call(String name, Object... arguments) {
        try {
            Method method = Stream.of(Class.forName("dev.reckon.Resources").getMethods())
                    .filter(each -> each.getName().equals(name))
                    .findFirst()
                    .orElseThrow();
            if (!method.getParameterTypes()[0].isInstance(arguments[0])) {
                throw new IllegalArgumentException(
                        "A " + arguments[0].getClass().getName() + " is no KubernetesObject. Give one, or YAML text.");
            }
            return method.invoke(null, arguments);
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(String.valueOf(e.getCause()), e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "Typed objects need Reckon's starter on the class path. Add it, or use YAML text.", e);
        }
    }
}
