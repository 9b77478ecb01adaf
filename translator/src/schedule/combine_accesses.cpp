//     a[i + lane]                                =>   one contiguous load
//     a[3 * lane], a[3 * lane + 1], ...          =>   three contiguous loads, then de-interleaved
//     a[n * lane], ..., a[n * lane + 7]          =>   eight contiguous loads, transposed
//     a[4 * i], ..., a[4 * i + 3], in scalars    =>   one wide load
//     a[(i + 1) + k], a[i + (k + 1)]             =>   one load
//
// Stores likewise. Loads move up to the first of them, and stores down to the last.
#include <algorithm>

#include "analysis/accesses.hpp"
#include "ir/copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using analysis::Affine;
using ir::Layout;
using ir::Node;
using ir::Op;
using ir::Value;
using ir::Values;

constexpr int kWidestBytes = 16;

/// Accesses of one kind whose indices differ by constants, with no conflicting access between them.
struct Family {
    Op op = Op::Load;
    int memory = -1;
    Affine base;
    Value predicate;
    std::map<std::int64_t, Value> members;  ///< By offset.
};

struct Bundle {
    enum class Kind : std::uint8_t { Wide, Interleaved, Transposed };
    Kind kind = Kind::Wide;
    std::map<std::int64_t, Value> members;
    std::int64_t stride = 0;  ///< From lane to lane, if it is interleaved.
};

class AccessCombiner : public ir::Copier {
public:
    explicit AccessCombiner(Draft& draft)
        : Copier(draft.kernel, draft.fastMath),
          draft_(draft),
          lanes_(draft.schedule.lanes),
          variance_(old(), draft.memories),
          accesses_(old(), draft.memories, variance_) {
        for (Value value{0}; value.id < old().size(); ++value.id) {
            if (old()[value].op == Op::Lane) lane_ = value;
        }
        findFamilies(old().body);
    }

private:
    /// From lane to lane. None if the index is not affine in the lane.
    std::optional<Affine> strideOf(Value index) {
        const Affine& form = accesses_.formOf(index);
        const Affine stride = form.strideOf(lane_);
        const auto isVector = [&](Value atom) { return old()[atom].lanes > 1; };
        return stride.hasAtom(isVector) || form.substituted(lane_, {}).hasAtom(isVector) ? std::nullopt
                                                                                         : std::optional(stride);
    }

    void findFamilies(const ir::Body& body) {
        std::vector<Family> open;
        const auto close = [&](const auto& test) {
            std::erase_if(open, [&](const Family& family) {
                if (!test(family)) return false;
                bundle(family);
                return true;
            });
        };
        for (const Value value : body) {
            const Node& node = old()[value];
            for (const ir::Body& nested : node.bodies) findFamilies(nested);
            if (ir::isPure(node.op)) continue;
            if (!ir::isAccess(node.op)) {
                close([](const Family&) { return true; });
                continue;
            }
            const Affine& form = accesses_.formOf(node.args[0]);
            const std::int64_t offset = form.offset();
            const Family own{node.op, node.memory, form.plus(-offset), ir::Access(node).predicate};
            const auto isOwn = [&](const Family& family) {
                return family.op == own.op && family.memory == own.memory && family.base.terms == own.base.terms &&
                       family.predicate == own.predicate;
            };
            // A later load of the family could be of an element that is stored to now.
            close([&](const Family& family) {
                if (family.memory != node.memory || (family.op == Op::Load && node.op == Op::Load)) return false;
                if (family.base.terms != own.base.terms) return true;
                return family.op == Op::Store ? family.members.contains(offset)
                                              : offset > family.members.rbegin()->first;
            });
            auto family = std::ranges::find_if(open, isOwn);
            if (family != open.end() && node.op == Op::Load && offset < family->members.rbegin()->first &&
                draft_.memories[node.memory].buffer.mayWrite) {
                close(isOwn);
                family = open.end();
            }
            if (family == open.end()) family = open.insert(open.end(), own);
            const auto [member, isNew] = family->members.emplace(offset, value);
            // A tile's own memory is written, though its buffer does not say so.
            const ir::Memory& memory = draft_.memories[node.memory];
            if (!isNew && node.op == Op::Load && memory.kind == ir::Memory::Kind::Buffer && !memory.buffer.mayWrite)
                repeats_[value] = member->second;
        }
        close([](const Family&) { return true; });
    }

    void add(Bundle::Kind kind, const Family& family, std::int64_t first, std::int64_t count, std::int64_t stride = 0) {
        const Bundle bundle{
            kind, {family.members.lower_bound(first), family.members.lower_bound(first + count)}, stride};
        Values members;
        for (const auto& [offset, member] : bundle.members) members.push_back(member);
        // Values count up in the order of the text.
        leaders_[family.op == Op::Load ? std::ranges::min(members) : std::ranges::max(members)] = bundle;
        bundled_.insert(members.begin(), members.end());
    }

    void bundle(const Family& family) {
        const Node& first = old()[family.members.begin()->second];
        const ir::Memory& memory = draft_.memories[family.memory];
        const auto countFrom = [&](std::int64_t offset, std::int64_t count) {
            return std::distance(family.members.lower_bound(offset), family.members.lower_bound(offset + count));
        };
        const bool isVector = old()[first.args[0]].lanes > 1;
        const std::optional<Affine> stride = isVector ? strideOf(first.args[0]) : std::nullopt;
        const std::int64_t step = stride ? stride->constant().value_or(kFarStride) : 0;
        if (isVector ? step == 0 || step == 1
                     : lanes_ > 1 || (draft_.schedule.alignment == 0 && memory.kind != ir::Memory::Kind::Staged))
            return;
        for (std::int64_t next = family.members.begin()->first; const auto& [offset, member] : family.members) {
            if (offset < next) continue;
            // The elements in the gaps are loaded too, which is safe only if the kernel does not write them.
            const bool mayHaveGaps = family.op == Op::Load && !memory.buffer.mayWrite;
            if (isVector && step > 1 && step <= kFarthestInterleaved &&
                (mayHaveGaps || countFrom(offset, step) == step)) {
                add(Bundle::Kind::Interleaved, family, offset, step, step);
                next = offset + step;
            } else if (isVector && countFrom(offset, lanes_) == lanes_) {
                add(Bundle::Kind::Transposed, family, offset, lanes_);
                next = offset + lanes_;
            }
            const std::int64_t alignment = isVector ? 1 : accesses_.alignmentOf(family.base.plus(offset));
            for (int width = kWidestBytes / byteSize(memory.buffer.element); width > 1 && offset >= next; width /= 2) {
                if (width > alignment || countFrom(offset, width) != width) continue;
                add(Bundle::Kind::Wide, family, offset, width);
                next = offset + width;
            }
        }
    }

    /// The index of an access in one lane, plus `onward`.
    Value indexOf(const Node& access, int lane, std::int64_t onward) {
        std::map<Value, Value> bound;
        if (lane_) bound[lane_] = build().integer(lane);
        const Value index = recompute(
            access.args[0], bound, [&](Value value) { return old()[value].lanes > 1; }, true);
        const Value more = build().constant(build()[index].type, onward);
        return ir::Access(access).predicate ? build().binary(Op::Add, index, more)
                                            : build().exact(Op::Add, index, more);
    }

    Value predicateOf(const Node& access) {
        const Value predicate = ir::Access(access).predicate;
        return predicate ? lookUp(predicate) : predicate;
    }

    /// The access's predicate with its lanes in a new order. `from` gives the lane for each place, or -1 for none.
    Value rearranged(const Node& access, int places, const std::function<int(int)>& from) {
        const Value predicate = predicateOf(access);
        if (!predicate || build()[predicate].lanes == 1) return predicate;
        const Value zero = build().integer(0);
        const Value flags = build().select(predicate, build().integer(1), zero);
        const auto flagAt = [&](int place) { return from(place) < 0 ? zero : build().extract(flags, from(place)); };
        return build().binary(Op::NotEqual, places == 1 ? flagAt(0) : pack(places, flagAt), zero);
    }

    Value accessRun(const Node& like, Value index, int lanes, Value stored, Value predicate,
                    Layout layout = Layout::Contiguous) {
        Values args{index};
        if (stored) args.push_back(stored);
        if (predicate) args.push_back(predicate);
        return build().append({.op = like.op,
                               .type = like.type,
                               .lanes = lanes,
                               .args = std::move(args),
                               .immediate = static_cast<int>(layout),
                               .memory = like.memory});
    }

    Value pack(int lanes, const std::function<Value(int)>& make) {
        Values parts;
        for (int lane = 0; lane < lanes; ++lane) parts.push_back(make(lane));
        return build().pure({Op::Pack, build()[parts[0]].type, parts});
    }

    /// Swaps ever smaller blocks across the diagonal (Eklundh, 1972), which takes only shuffles of two vectors.
    Values transposed(Values rows) {
        for (int block = lanes_ / 2; block > 0; block /= 2) {
            const Values before = rows;
            for (int row = 0; row < lanes_; ++row) {
                rows[row] = pack(lanes_, [&](int lane) {
                    return ((row ^ lane) & block) == 0 ? build().extract(before[row], lane)
                                                       : build().extract(before[row ^ block], lane ^ block);
                });
            }
        }
        return rows;
    }

    void combine(const Bundle& bundle, Value leader) {
        const Node& like = old()[leader];
        const bool isLoad = like.op == Op::Load;
        const std::int64_t first = bundle.members.begin()->first;
        const std::int64_t back = first - accesses_.formOf(like.args[0]).offset();
        Values values;
        for (const auto& [offset, member] : bundle.members)
            values.push_back(isLoad ? Value{} : lookUp(old()[member].args[1]));
        const auto count = static_cast<int>(values.size());

        if (bundle.kind == Bundle::Kind::Wide) {
            const bool isAligned =
                draft_.hasAlignedBuffers || draft_.memories[like.memory].kind == ir::Memory::Kind::Staged;
            const Value stored = isLoad ? Value{} : pack(count, [&](int lane) { return values[lane]; });
            const Value whole = accessRun(like, indexOf(like, 0, back), count, stored, predicateOf(like),
                                          isAligned ? Layout::Aligned : Layout::Contiguous);
            for (int lane = 0; isLoad && lane < count; ++lane) values[lane] = build().extract(whole, lane);
        } else if (bundle.kind == Bundle::Kind::Transposed) {
            if (!isLoad) values = transposed(values);
            for (int lane = 0; lane < lanes_; ++lane) {
                const Value isOn = rearranged(like, 1, [&](int) { return lane; });
                values[lane] = accessRun(like, indexOf(like, lane, back), lanes_, values[lane], isOn);
            }
            if (isLoad) values = transposed(values);
        } else {
            values = interleave(bundle, like, back, values);
        }
        for (auto value = values.begin(); const auto& [offset, member] : bundle.members) {
            if (isLoad) define(member, *value++);
        }
        if (draft_.memories[like.memory].kind == ir::Memory::Kind::Buffer)
            draft_.remark(like, bundle.kind == Bundle::Kind::Wide          ? Remark::Kind::Widened
                                : bundle.kind == Bundle::Kind::Interleaved ? Remark::Kind::Interleaved
                                                                           : Remark::Kind::TransposedInRegisters);
    }

    Values interleave(const Bundle& bundle, const Node& like, std::int64_t back, const Values& stored) {
        const std::int64_t first = bundle.members.begin()->first;
        const auto stride = static_cast<int>(bundle.stride);
        const auto span = static_cast<int>((lanes_ - 1) * stride + bundle.members.rbegin()->first - first + 1);
        // The last run moves back, so as not to pass the last element.
        const auto startOf = [&](int element) { return std::min(element / lanes_ * lanes_, span - lanes_); };
        Values runs;
        for (int element = 0; element < span; element += lanes_) {
            const auto laneOf = [&](int lane) {
                return build().extract(stored[(element + lane) % stride], (element + lane) / stride);
            };
            const Value isOn = rearranged(like, lanes_, [&](int lane) {
                const int at = startOf(element) + lane;
                return bundle.members.contains(first + at % stride) ? at / stride : -1;
            });
            const Value values = like.op == Op::Load ? Value{} : pack(lanes_, laneOf);
            runs.push_back(accessLanes(like, indexOf(like, 0, back + startOf(element)), values, isOn));
        }
        Values loaded;
        for (const auto& [offset, member] : like.op == Op::Load ? bundle.members : std::map<std::int64_t, Value>{}) {
            loaded.push_back(pack(lanes_, [&, from = static_cast<int>(offset - first)](int lane) {
                const int element = lane * stride + from;
                return build().extract(runs[element / lanes_], element - startOf(element));
            }));
        }
        return loaded;
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (const auto leader = leaders_.find(value); leader != leaders_.end()) combine(leader->second, value);
        if (bundled_.contains(value)) return true;
        if (const auto earlier = repeats_.find(value); earlier != repeats_.end()) {
            define(value, lookUp(earlier->second));
            return true;
        }
        const auto stride =
            ir::isAccess(node.op) && old()[node.args[0]].lanes > 1 ? strideOf(node.args[0]) : std::nullopt;
        if (!stride || stride->constant() != 1) return copyNode(value);
        const Value first = indexOf(node, 0, 0);
        define(value,
               accessLanes(node, first, node.op == Op::Store ? lookUp(node.args[1]) : Value{}, predicateOf(node)));
        return true;
    }

    /// One contiguous vector. A masked load is a call, so one that stays within a read-only array loads all lanes.
    Value accessLanes(const Node& like, Value first, Value stored, Value mask) {
        const ir::Memory& memory = draft_.memories[like.memory];
        if (!mask || build()[mask].lanes == 1 || like.op != Op::Load || memory.buffer.mayWrite ||
            !draft_.holdsWholeArrays || memory.lengthInputs.empty())
            return accessRun(like, first, lanes_, stored, mask);
        const ir::Type type = build()[first].type;
        const Value starts =
            build().binary(Op::Subtract, lengthOf(build(), memory, type), build().constant(type, lanes_ - 1));
        const Value fork =
            build().open(Op::If, {build().isWithin(first, build().binary(Op::Max, starts, build().constant(type, 0)))});
        build().enter(fork);
        const Value all = accessRun(like, first, lanes_, {}, {});
        build().jump(Op::Break, fork, {build().select(mask, all, build().constant(like.type, 0))});
        build().leave();
        build().enter(fork);
        build().jump(Op::Break, fork, {accessRun(like, first, lanes_, {}, mask)});
        build().leave();
        return build().addResult(fork, like.type, lanes_);
    }

    Draft& draft_;
    const int lanes_;
    const analysis::Variance variance_;
    analysis::Accesses accesses_;
    Value lane_;
    std::map<Value, Bundle> leaders_;
    std::set<Value> bundled_;
    std::map<Value, Value> repeats_;  ///< Loads, and an earlier one of the same element.
};

}  // namespace

void combineAccesses(Draft& draft) {
    // A fresh copy has its values in the order of the text.
    draft.kernel = ir::Copier(draft.kernel, draft.fastMath).run();
    draft.kernel = AccessCombiner(draft).run();
}

}  // namespace bytelift::schedule
