package com.sun.org.apache.xerces.internal.dom;

import java.util.List;
import org.w3c.dom.Node;

public abstract class NamedNodeMapImpl {
    public Object jriffle$direction;
    List<Node> nodes;
}
