package com.sun.org.apache.xerces.internal.dom;

import java.util.List;
import java.util.ShuffledModules;
import org.w3c.dom.Node;

/** Serves a map's nodes backwards. Unlike a shuffle, that keeps the others in order when a loop removes one. */
final class ShuffledNamedNodeMap {
    private ShuffledNamedNodeMap() {}

    static Node item(NamedNodeMapImpl map, int index, String api) {
        List<Node> nodes = map.nodes;
        if (nodes == null || nodes.size() < 2 || index < 0 || index >= nodes.size()) {
            return null;
        }
        if (ShuffledModules.needsDirection(map.jriffle$direction)) {
            Object[] names = new Object[nodes.size()];
            for (int i = 0; i < names.length; i++) {
                // Nodes of two namespaces can share a name, and the choice tells items apart by identity.
                names[i] = new String(nodes.get(i).getNodeName());
            }
            map.jriffle$direction = ShuffledModules.chooseDirection(names, api);
        }
        return ShuffledModules.isReversed(map.jriffle$direction) ? nodes.get(nodes.size() - 1 - index) : null;
    }

    static Node stockItem(NamedNodeMapImpl map, int index) {
        return map.nodes != null && index < map.nodes.size() ? map.nodes.get(index) : null;
    }
}
