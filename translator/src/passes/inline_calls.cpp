//     r = size(n);   =>   r = block { if (n < 0) break with -n;  break with n; };
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

/// Copies a callee into a block of the caller.
class CalleeCopier {
public:
    CalleeCopier(ir::Function& caller, const ir::Function& callee, const std::vector<Value>& args, Value block)
        : caller_(caller), callee_(callee), block_(block), copyOf_(callee) {
        for (std::size_t index = 0; index < args.size(); ++index) copyOf_[callee.parameters[index]] = args[index];
    }

    std::vector<Value> copy(std::vector<Value> values) {
        for (Value& value : values) value = copy(value);
        return values;
    }

private:
    Value copy(Value value) {
        if (copyOf_[value]) return copyOf_[value];
        const Value copied = copyOf_[value] = caller_.add(callee_[value]);
        Node& node = caller_[copied];
        if (node.owner) node.owner = copy(node.owner);
        if (node.op == Op::Return) {
            node.op = Op::Break;
            node.owner = block_;
        }
        for (std::vector<Value>* values : {&node.args, &node.carried, &node.results}) *values = copy(*values);
        for (ir::Body& body : node.bodies) body = copy(body);
        return copied;
    }

    ir::Function& caller_;
    const ir::Function& callee_;
    Value block_;
    ir::PerValue<Value> copyOf_;
};

void inlineIn(ir::Function& function, ir::Body& body, const std::vector<ir::Function>& functions) {
    for (Value& value : body) {
        if (Node& call = function[value]; call.op == Op::Call) {
            // The call's node becomes the block's result, so its users need no change.
            const Value block = function.add({.op = Op::Block, .position = call.position, .results = {value}});
            const ir::Function& callee = functions[call.immediate];
            function[block].bodies = {CalleeCopier(function, callee, call.args, block).copy(callee.body)};
            call = {.op = Op::Result, .type = call.type, .owner = block, .name = call.name};
            value = block;
        }
        for (ir::Body& nested : function[value].bodies) inlineIn(function, nested, functions);
    }
}

}  // namespace

void inlineCalls(ir::Function& function, const std::vector<ir::Function>& functions) {
    inlineIn(function, function.body, functions);
}

}  // namespace bytelift::passes
