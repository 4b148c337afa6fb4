// Graphs, captured or built node by node. Their own work is ordered as that of streams is.
#include <llvm/Support/SaveAndRestore.h>

#include "engine/streams/tracer.h"
#include "symbolic/pointers.h"

namespace crl {

using llvm::StringRef;

void Tracer::forgetOrder(Term graph) {
  const bool isKnown = graph.exists() && graph.is(Op::Constant);
  std::erase_if(trace.steps, [&](const Step& step) {
    return step.graph != 0 && (!isKnown || step.graph == graph->value);
  });
  if (isKnown) unorderedGraphs_.insert(graph);
  if (!isKnown) unorderedGraphs_.insert_range(llvm::make_first_range(graphs_));
}

void Tracer::addNode(LibraryCall& call) {
  // Each is read from the host's array. A node with more counts as having unknown ones.
  constexpr std::int64_t kMostDependencies = 16;
  const Term graph = call.term(1);
  const Term count = call.term(3);
  node_.reset();
  if (run_.rehearsing || skips_ || !graph.is(Op::Constant)) {
    setResult(call, 0, run_.unknown(call.key(), "a node"));
    if (!run_.rehearsing) forgetOrder(graph);
    return;
  }
  node_ = {newHandle(), graph};
  streams_[node_->handle] = static_cast<int>(trace.streams.size());
  trace.streams.push_back({Stream::kNode});
  const llvm::SaveAndRestore inGraph(graph_, static_cast<int>(graph->value));
  bool isKnown = count.is(Op::Constant) && count->value <= kMostDependencies;
  for (std::int64_t i = 0; isKnown && i < count->value; ++i) {
    Operand dependency = call.pointee(2);
    dependency.address = dependency.address + i * kPointerSize;
    const Term before = thread_.term(dependency);
    isKnown = streams_.contains(before);
    if (!isKnown) break;
    queue({.kind = Step::kRecord, .event = before}, before);
    queue({.kind = Step::kWait, .event = before}, node_->handle);
  }
  if (!isKnown) forgetOrder(graph);
  setResult(call, 0, node_->handle);
}

void Tracer::addToNode(Step work) {
  if (!node_) return;
  if (!work.guard.exists()) work.guard = run_.path;
  graphs_[node_->graph].push_back(work);
  if (unorderedGraphs_.contains(node_->graph)) return;
  const llvm::SaveAndRestore inGraph(graph_, static_cast<int>(node_->graph->value));
  queue(work, node_->handle);
}

bool Tracer::useGraph(LibraryCall& call, StringRef name) {
  if (name == "cudaStreamBeginCapture") {
    graph_ = static_cast<int>(newHandle()->value);
  } else if (name == "cudaStreamEndCapture") {
    const Term handle = thread_.pool.constant(graph_);
    llvm::copy_if(trace.steps, std::back_inserter(graphs_[handle]), [&](const Step& step) {
      return graph_ != 0 && step.graph == graph_ && step.kind == Step::kWork && !step.frees;
    });
    graph_ = 0;
    setResult(call, 1, handle);
  } else if (name == "cudaGraphCreate" && !run_.rehearsing) {
    setResult(call, 0, newHandle());
  } else if (name.starts_with("cudaGraphAdd") && name.contains("Node") &&
             name != "cudaGraphAddNode") {
    addNode(call);
    if (name != "cudaGraphAddMemcpyNode1D") return true;
    Step copy = workAt(call.expression, "the copy");
    for (const std::size_t side : {4, 5}) {
      copy.spans.push_back(
          {call.addressIn(side), call.term(6), side == 4, call.arguments[side].source});
    }
    addToNode(std::move(copy));
  } else if (name.starts_with("cudaGraphAdd")) {
    forgetOrder(call.term(name == "cudaGraphAddNode" ? 1 : 0));
    return false;
  } else if (name.contains("NodeSet") && !name.starts_with("cudaGraphExec")) {
    // Which graph that node is in is not kept.
    forgetOrder({});
    graphs_.clear();
    return false;
  } else if (name.starts_with("cudaGraphInstantiate") || name == "cudaGraphClone") {
    setResult(call, 0, call.term(1));
  } else if (name.starts_with("cudaGraphExec") && name != "cudaGraphExecDestroy") {
    graphs_.erase(call.term(0));
  } else if (name == "cudaGraphLaunch") {
    // All of it is one task of the stream.
    std::vector<Step> tasks = graphs_.lookup(call.term(0));
    tasks.emplace_back();
    for (Step& task : tasks) {
      task.site = thread_.sites.at(call.expression, nullptr);
      task.subject += " of the graph";
      for (Launch& launch : task.launches) launch.mayStartEarly = false;
      const Term stream = streamIn(call, task);
      queue(task, stream);
    }
  } else {
    return false;
  }
  return true;
}

}  // namespace crl
